template <class T> void Stack<T>::push(T x) { a[n++] = x; }
template <class T> T Stack<T>::pop() { return a[--n]; }
