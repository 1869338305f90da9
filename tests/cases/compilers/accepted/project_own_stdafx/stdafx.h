#pragma once
#include <stdio.h>
#include <iostream>
using namespace std;
