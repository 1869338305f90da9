class Solution:
    def solve(self, n, src, buf, dest):
        if n > 0:
            self.solve(n - 1, src, dest, buf)
            dest.push(src.pop())
            self.solve(n - 1, buf, src, dest)
