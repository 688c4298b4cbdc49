// Usage: json THREADS ROUNDS   Each thread prints, parses and compares with nlohmann's library.
#include <nlohmann/json.hpp>

#include "in_threads.h"

static void work(int rounds) {
    nlohmann::json rows;
    for (int i = 0; i < 2000; i++)
        rows.push_back({{"id", i}, {"name", "row " + std::to_string(i)}, {"at", {i / 3.0, -i}}});
    while (rounds--)
        if (nlohmann::json::parse(rows.dump(2)) != rows)
            exit(1);
}
