// Visual Studio has these names here.
#include "habits.h"
