struct Shape {
    virtual int sides() const = 0;
};
struct Square : Shape {
    int sides() const override { return 4; }
};
struct Triangle : Shape {
    int sides() const override { return 3; }
};

Square square;
Triangle triangle;
Shape *volatile shapes[] = {&square, &triangle};

int main() {
    int sum = 0;
    for (int i = 0; i < 100; i++)
        sum += shapes[i % 4 == 0]->sides();
    return sum != 375;
}
