#pragma once
int seconds(int n);
