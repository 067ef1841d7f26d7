.PHONY: demo test lint bench browser

demo: browser
	cargo run --locked --bin frontend-observer -- demo

test: browser
	cargo test --locked --workspace

# `make bench ROW=warm` runs only the rows with that in their name.
bench: browser
	cargo build --locked --release --workspace
	cargo bench --locked -p observer-tests -- $(ROW)

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	npm ci --no-audit --no-fund
	npx eslint .
	npx tsc

browser:
	@scripts/install-browser
