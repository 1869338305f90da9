#include <iostream>
#include <exception>
using namespace std;
class Hanoi {
public:
	int Hanoi::moves(int n) {
		if (n < 0) throw exception("negative number of disks");
		return (1 << n) - 1;
	}
};
int main() {
	int n; cin >> n;
	cout << Hanoi().moves(n) << " moves" << endl;
}
