/* Recursion, pointers, bit fields, jump tables and calls through pointers. */
#include "compute.h"

struct node {
  struct node *left, *right;
  s16 key;
  u8 count : 5, odd : 1, big : 1, again : 1;
};
static struct node nodes[200];
static u8 used, sieve[250];

static struct node *insert(struct node *tree, s16 key) {
  if (!tree) {
    tree = &nodes[used++];
    tree->key = key, tree->odd = key & 1, tree->big = key > 50;
  } else if (key < tree->key) tree->left = insert(tree->left, key);
  else if (key > tree->key) tree->right = insert(tree->right, key);
  else tree->count++, tree->again ^= 1;
  return tree;
}

static void walk(const struct node *tree, void (*visit)(struct node)) {
  if (tree) walk(tree->left, visit), visit(*tree), walk(tree->right, visit);
}

static void show(struct node n) { emit((s32)n.key * 256 + n.count * 8 + n.odd * 4 + n.big * 2 + n.again); }

static u16 interpret(u16 value, u8 operation) {
  switch (operation) {
  case 0: return value + 77u;
  case 1: return value * 5u;
  case 2: return value ^ 0x5aa5;
  case 3: return value >> 1;
  case 4: return value << 8 | value >> 8;
  case 5: return value / 7;
  case 6: return value | 0x0100;
  case 7: return value & ~0x0040;
  case 8: return value - 1u;
  default: return ~value;
  }
}

static u8 ackermann(u8 m, u8 n) { return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }

int main(void) {
  struct node *tree = 0;
  u16 i, j, value = 1;
  for (i = 0; i < 200; i++) tree = insert(tree, (s8)next());
  walk(tree, show);
  for (i = 0; i < 300; i++) emit(value = interpret(value, next() % 11));
  for (i = 2; i < 2000; i++)
    if (!(sieve[i >> 3] & 1 << (i & 7)))
      for (emit(i), j = i; j < 2000; j += i) sieve[j >> 3] |= 1 << (j & 7);
  emit(ackermann(2, 4));
  return 0;
}
