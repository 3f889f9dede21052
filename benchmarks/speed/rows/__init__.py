"""One module a row. Each has `measure(bench)`, which yields its figures."""
