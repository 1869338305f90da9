#pragma once
class Hanoi {
public:
    static int moves;
    void solve(int n, char a = 'A', char b = 'B', char c = 'C');
};
