//
//  main.cpp
//  Hanoi
//  Copyright © 2020. All rights reserved.
//
#import <iostream>
#pragma mark - Solver
void solve(int n, char a, char b, char c) {
    if (n < 1) return;
    solve(n - 1, a, c, b);
    std::cout << a << " → " << c << "\n";
    solve(n - 1, b, a, c);
}
int main(int argc, const char * argv[]) {
    // insert code here...
    int n;
    if (argc > 1) n = atoi(argv[1]); else std::cin >> n;
    solve(n, 'A', 'B', 'C');
    return 0;
}
