// All that it stands for is in the precompiled header.
