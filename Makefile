# Every target does its own set-up, in .venv. `make help` lists them; docs/internals/development.md explains them.

# The options are part of SHELL, since make 3.81, which macOS has, ignores .SHELLFLAGS.
SHELL := /usr/bin/env bash -e -o pipefail
.DELETE_ON_ERROR:
# The compiler already uses every core, and two pips must not share an environment.
.NOTPARALLEL:

PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)
export CYTHON_CACHE_DIR ?= $(CURDIR)/build/cache

need = $(or $($1),$(error set $1 to $2))
treebanks = $(call need,TREEBANKS,a folder that holds NAME/{train,dev,test}.EXT)
ewt = $(or $(firstword $(wildcard $(addprefix $(call need,EWT,the folder of UD English EWT)/, \
	$1.conllu* *-$1.conllu*))),$(error $(EWT) has no $1.conllu))
# Prints the sections $1, unless ARGS names some of them.
results = python scripts/results.py '$(treebanks)' $(if $(UDPIPE),--udpipe '$(UDPIPE)') \
	$(if $(SPACY),--spacy '$(SPACY)') $(if $(filter $1,$(ARGS)),,$1) $(ARGS)
networks = $(MAKE) -f scripts/networks.mk TREEBANKS='$(treebanks)' TEXT='$(call need,TEXT,a folder that holds LANGUAGE/GENRE.txt.xz)'

.PHONY: build help demo test test-neural lint sanitize dist check-dist results bench tables costs recipe networks spacy english english-trees commands clean

build: .venv/has-build ## compile the package in place; the program is .venv/bin/turboparse
	@python setup.py -q build_ext --inplace

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12

.venv/bin/python:
	$(PYTHON) -m venv .venv

# Installs one extra of pyproject.toml. pip would compile in a folder that it throws away, so `build` does that.
.venv/has-%: pyproject.toml | .venv/bin/python
	TURBOPARSE_COMPILE=0 python -m pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@

demo: build ## parse and draw a sentence; train, parse and score on examples/
	echo 'The gate creaked in the wind.' | turboparse parse | turboparse draw
	turboparse train examples/train.conllu --dev examples/dev.conllu -o build/demo.model
	turboparse parse -m build/demo.model --retag examples/test.conllu | turboparse eval examples/test.conllu -

test: build .venv/has-test ## run the tests; TURBOPARSE_TREEBANKS=FOLDER adds those on real data
	python -m pytest -q $(ARGS)

# Any release of PyTorch will do. This one has a build without CUDA, which saves gigabytes where pip is offered it.
TORCH ?= torch==2.13.0
.venv/has-torch: | .venv/bin/python
	python -m pip install -q --disable-pip-version-check '$(TORCH)'
	@touch $@

test-neural: build .venv/has-test .venv/has-torch .venv/has-neural ## run the tests that need the extra `neural`
	python -m pytest -q tests/neural $(ARGS)

lint: .venv/has-lint ## run the linters and the type checker
	ruff check .
	ruff format --check .
	find turboparse scripts -name '*.pyx' -o -name '*.px[di]' | xargs cython-lint
	python scripts/check_imports.py
	mypy

# The interpreter itself has no sanitizer, so the runtime is preloaded, and leaks cannot be told from its own.
sanitize: build .venv/has-test ## run the tests of damaged input under AddressSanitizer and UBSan
	TURBOPARSE_SANITIZE=1 python setup.py -q build --build-base build/checked --build-lib build/checked/lib
	rm -rf build/checked/lib/{tests,docs,examples,scripts}
	cp -R tests docs examples scripts README.md pyproject.toml build/checked/lib
	cd build/checked/lib && PYTHONPATH=$$PWD PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
		LD_PRELOAD="$$(g++ -print-file-name=libasan.so) $$(g++ -print-file-name=libstdc++.so)" \
		python -m pytest -q --capture=sys --ignore tests/scripts $(or $(ARGS),-k 'damage or fuzz')

dist: .venv/has-build ## build the sdist, and the wheel from it
	rm -rf dist
	python -m build --no-isolation --quiet

check-dist: dist ## install that wheel afresh, and run the tutorials with it in another folder
	scripts/check_wheel.sh dist/*.whl

results: build .venv/has-bench .venv/has-test ## the tables of docs/results.md: TREEBANKS=FOLDER [ARGS=SECTION]
	$(call results)

bench: build .venv/has-bench ## those of speed: TREEBANKS=FOLDER [UDPIPE=MODEL] [SPACY=FOLDER]
	$(call results,networks speed scale threads commands convert)

tables: build .venv/has-bench ## those of accuracy: TREEBANKS=FOLDER
	$(call results,treebanks trees decoders crossing encodings parsers)

costs: build .venv/has-bench ## those of where the time goes: TREEBANKS=FOLDER
	$(call results,kernel stages lengths lookups)

recipe: build ## several parsers, blended and reranked, with a table: TREEBANKS=FOLDER
	$(MAKE) -f scripts/recipe.mk TREEBANKS='$(treebanks)' $(ARGS)

networks: build .venv/has-torch .venv/has-neural ## train the encoders and their students: TREEBANKS=FOLDER TEXT=FOLDER
	$(networks) $(ARGS)

spacy: build .venv/has-spacy ## train the optional peer, for SPACY=build/spacy/model-best: EWT=FOLDER
	mkdir -p build/spacy
	turboparse convert $(call ewt,train) -o build/spacy/train.conllu
	turboparse convert $(call ewt,dev) -o build/spacy/dev.conllu
	for split in train dev; do python -m spacy convert build/spacy/$$split.conllu build/spacy; done
	python -m spacy init config --force -l en -p tagger,parser -o efficiency build/spacy/config.cfg
	python -m spacy train build/spacy/config.cfg -o build/spacy \
		--paths.train build/spacy/train.spacy --paths.dev build/spacy/dev.spacy \
		--corpora.train.gold_preproc true --corpora.dev.gold_preproc true $(ARGS)

english: build .venv/has-torch .venv/has-neural ## train the built-in `en` again: TREEBANKS=FOLDER TEXT=FOLDER [WORDNET=FOLDER]
	$(networks) build/networks/en_ewt.medium.model
	cp build/networks/en_ewt.medium.model turboparse/data/english.model

english-trees: build .venv/has-torch .venv/has-neural ## likewise `en-trees`
	$(networks) build/networks/en_masc.medium.model
	cp build/networks/en_masc.medium.model turboparse/data/english-trees.model

commands: build ## write docs/commands.md from the commands' own help
	python scripts/command_reference.py

clean: ## remove what was compiled; trained models in build/models stay
	rm -rf build/{cache,checked,cython,lib.*,temp.*} dist *.egg-info
	find turboparse -name '*.so' -delete
