// GCC's ordered set and hash table, which contest templates name. They give the same answers, more slowly.
#pragma once

namespace __gnu_pbds {

struct null_type {};
struct rb_tree_tag {};
struct tree_order_statistics_node_update {};

template <class Key, class Value, class Less>
using __sorted = std::conditional_t<std::is_same_v<Value, null_type>, std::set<Key, Less>, std::map<Key, Value, Less>>;

template <class Key, class Value, class Less = std::less<Key>, class... Policies>
struct tree : __sorted<Key, Value, Less> {
  auto find_by_order(size_t place) { return std::next(this->begin(), std::min(place, this->size())); }
  size_t order_of_key(const Key &key) { return std::distance(this->begin(), this->lower_bound(key)); }
};

template <class Key, class Value, class Hash = std::hash<Key>>
using gp_hash_table = std::unordered_map<Key, Value, Hash>;
template <class Key, class Value, class Hash = std::hash<Key>>
using cc_hash_table = std::unordered_map<Key, Value, Hash>;

}  // namespace __gnu_pbds
