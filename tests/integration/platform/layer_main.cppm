import layer;

int main() { return compute_first_probability(-3) == 0.5F ? 0 : 1; }
