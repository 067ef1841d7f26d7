.PHONY: demo test lint bench browser

demo: browser
	cargo run --locked --bin frontend-observer -- demo

test: browser
	cargo test --locked --workspace

lint:
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	npm ci --no-audit --no-fund
	npx eslint .
	npx tsc

browser:
	@scripts/install-browser
