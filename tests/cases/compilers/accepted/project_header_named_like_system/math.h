#pragma once
int power(int b, int e);
