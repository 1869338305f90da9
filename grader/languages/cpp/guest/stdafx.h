// Visual Studio adds this include to every file.
