PREFIX ?= /usr/local
ARGS ?=
# How many random histories both engines play.
HISTORIES ?= 10000

BINARY := Server/.build/release/pushwire
PYTHON_BIN := .tools/venv/bin
# conda-forge's tsc finds its own files through CONDA_PREFIX.
JS := CONDA_PREFIX="$(CURDIR)/.tools/js" PATH="$(CURDIR)/.tools/js/bin:$$PATH"
RULE_BOOK := Conformance/Scenarios Tests/PushwireCoreTests/Fixtures/payload-cases.json
# Debug information would only slow each build. A package's binary is stripped anyway.
SWIFT_OPTIONS := -Xswiftc -warnings-as-errors -debug-info-format none
SWIFT_FILES = $(wildcard Package.swift Sources Tests Examples Conformance/Drivers $(addprefix Server/,Package.swift Sources Tests Plugins)) \
	$(shell find $(wildcard Benchmarks Fuzz) Scripts Bindings \( -name .build -o -name build \) -prune -o -name '*.swift' -print)

ifeq ($(shell uname),Darwin)
# Homebrew keeps these two out of pkg-config's own path.
export PKG_CONFIG_PATH := $(shell brew --prefix)/opt/libpq/lib/pkgconfig:$(shell brew --prefix)/opt/curl/lib/pkgconfig:$(PKG_CONFIG_PATH)
else
STATIC := --static-swift-stdlib
endif

.NOTPARALLEL:
.PHONY: run build conformance-driver install package package-server bench fuzz format \
	lint lint-swift lint-architecture lint-python lint-web \
	test test-engines test-sdk test-conformance test-conformance-bindings test-histories \
	test-agreement test-server test-consumer test-end-to-end

run: build
	@exec $(BINARY) dev $(ARGS)

build: needs-swift needs-libraries
	swift build --package-path Server -c release --product pushwire $(STATIC) $(SWIFT_OPTIONS)

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(BINARY) "$(DESTDIR)$(PREFIX)/bin/pushwire"

package: package-server package-bindings

package-server: build needs-packaging
	Packaging/package.sh $(BINARY) dist

# Most steps keep only one core busy, so they run in two rows of about the same length. Only the first may install.
test: needs-swift needs-libraries needs-postgres needs-git
	printf '%s\n' 'lint test-engines needs-clients HISTORIES=2000' 'test-sdk build test-server test-consumer' | \
		xargs -L 1 -P 2 $(MAKE)
	$(MAKE) test-end-to-end

test-engines: test-conformance test-histories test-android test-agreement test-bindings test-conformance-bindings

test-sdk: needs-swift
	swift test $(SWIFT_OPTIONS)

conformance-driver: needs-swift
	swift build -c release --product ConformanceDriver $(SWIFT_OPTIONS)

test-conformance: needs-swift needs-python
	Conformance/run swift $(RULE_BOOK)
	Conformance/run android $(RULE_BOOK)
	$(PYTHON_BIN)/pytest -n 2 Conformance/Tests

# Side by side, once the first run has built the drivers.
test-conformance-bindings: needs-swift host-react-native host-flutter host-cordova
	Conformance/run android --random 1
	printf '%s\n' react-native flutter cordova | xargs -I BINDING -P 3 Conformance/run BINDING $(RULE_BOOK)

test-histories: needs-swift
	swift run -c release $(SWIFT_OPTIONS) RandomHistories $(ARGS)

# In two halves side by side. The first run builds the drivers.
test-agreement: needs-swift
	Conformance/run android --random 1
	half=$$(($(HISTORIES) / 2)) && printf '%s\n' 0 $$half | xargs -n 1 -P 2 Conformance/run android --random $$half --seed

# One test at a time, since each has a pool of connections.
test-server: needs-swift needs-libraries needs-postgres
	Scripts/with-postgres.sh swift test --package-path Server --no-parallel $(SWIFT_OPTIONS)

test-consumer: needs-swift needs-git
	Scripts/test-consumer.sh

# The tests often wait for a server or a browser, so it takes three workers to keep two cores busy.
test-end-to-end: build needs-python needs-postgres needs-packaging needs-clients
	$(PYTHON_BIN)/pytest -n 3 --dist loadgroup $(ARGS)

lint: lint-swift lint-architecture lint-python lint-web lint-android lint-bindings

lint-swift: needs-swift
	swift format lint --strict -r -p $(SWIFT_FILES)
	Scripts/check-ios-15.sh Sources/Pushwire* Bindings/apple Bindings/objective-c
	Scripts/check-extension-safety.sh

lint-architecture: needs-python
	$(PYTHON_BIN)/python Scripts/check-architecture.py

lint-python: needs-python
	$(PYTHON_BIN)/ruff check
	$(PYTHON_BIN)/ruff format --check

lint-web: needs-javascript
	$(JS) biome ci --error-on-warnings
	$(JS) tsc -p Web/tsconfig.json
	$(JS) tsc -p Web/tsconfig.worker.json

format: format-android format-bindings needs-swift needs-python needs-javascript
	swift format -i -r -p $(SWIFT_FILES)
	$(PYTHON_BIN)/ruff format
	$(JS) biome check --write

bench: build needs-python needs-postgres needs-benchmarks
	$(PYTHON_BIN)/python Benchmarks/run.py $(ARGS)

fuzz: needs-swift
	Fuzz/run.sh $(ARGS)

needs-%:
	@Scripts/install-missing.sh $*

include Android/android.mk
include Bindings/bindings.mk
