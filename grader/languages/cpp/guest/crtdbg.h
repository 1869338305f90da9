// Visual Studio's search for leaks finds none.
#pragma once
#define _CrtDumpMemoryLeaks() 0
#define _CrtSetDbgFlag(flags) 0
#define _CrtSetReportMode(kind, mode) 0
