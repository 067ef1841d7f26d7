# A snapshot that differs fails its test and writes no file. `make snapshots` overrides this.
behavior:
  update: "no"
