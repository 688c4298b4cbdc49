// A small cache that forgets its oldest entry. Some of it never runs.
#define CLAMP(value, limit) ((value) > (limit) ? (limit) : (value))

template <typename Value> struct Cache {
    int keys[4] = {};
    Value values[4] = {};
    int size = 0;

    const Value *find(int key, bool allow_stale) const {
        for (int i = 0; i < size; i++)
            if (keys[i] == key && (allow_stale || i + 2 >= size))
                return &values[i];
        return nullptr;
    }

    bool insert(int key, Value value) {
        if (key < 0) {
            size = 0;
            return false;
        }
        int slot = CLAMP(size, 3);
        keys[slot] = key ? key : -1;
        values[slot] = value;
        size = slot + 1;
        return true;
    }
};

int main() {
    Cache<int> counts;
    Cache<const char *> names;
    for (int key = 1; key <= 1200; key++) {
        if (!counts.find(key % 5 + 1, false))
            counts.insert(key % 5 + 1, key);
    }
    names.insert(1, "</p><script>document.title = 'injected'</script> &amp;");
    return names.find(1, false) ? 0 : 1;
}
