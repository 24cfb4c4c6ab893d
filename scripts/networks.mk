# The networks of docs/results.md: encoders, and the small networks that they teach. They take hours of CPU
# time each, and go on where they stopped. `make networks` runs this file, and `results.py networks` scores them.
#
# TREEBANKS holds NAME/{train,dev,test}.EXT[.xz], and TEXT holds LANGUAGE/GENRE.txt.xz.

SHELL := /usr/bin/env bash -e -o pipefail
OUT ?= build/networks
WORDNET ?= /usr/share/wordnet
OPTIONS ?= -j 0
SCRIPTS := $(dir $(lastword $(MAKEFILE_LIST)))

minilm := sentence-transformers/all-MiniLM-L12-v2
multilingual := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
roberta := FacebookAI/roberta-base
roberta6 := $(roberta)
xlmr := FacebookAI/xlm-roberta-base

# A model is called TREEBANK.ENCODER or TREEBANK.SIZE.
ENCODERS := en_ewt.minilm en_ewt.roberta en_ewt.roberta6 hu_szeged.xlmr en_masc.minilm en_masc.roberta \
	nl_alpino.multilingual nl_alpino.xlmr en_wescience_dm.minilm en_wescience_dm.roberta
STUDENTS := en_ewt.medium en_ewt.small en_masc.medium hu_szeged.medium
models = $(1:%=$(OUT)/%.model)
split = $(firstword $(foreach kind,conllu mrg export sdp,$(wildcard $(TREEBANKS)/$1/$2.$(kind) $(TREEBANKS)/$1/$2.$(kind).xz)))
held_out = $(foreach name,$1,$(call split,$(name),dev) $(call split,$(name),test))
# The log keeps the CPU time of each stretch of a run.
learn = mkdir -p $(OUT); { time turboparse $1 $(call split,$(basename $*),train) \
	--dev $(call split,$(basename $*),dev) $(OPTIONS) -o $@; } 2>&1 | tee -a $(@:.model=.log)

.PHONY: all
all: $(call models,$(ENCODERS) $(STUDENTS))

$(call models,$(ENCODERS)): $(OUT)/%.model:
	$(call learn,train --encoder $($(subst .,,$(suffix $*))) $(more))

$(call models,en_ewt.minilm): more := --epochs 7
$(call models,en_ewt.roberta6): more := --epochs 6

$(call models,$(STUDENTS)): $(OUT)/%.model:
	$(call learn,distil --size $(subst .,,$(suffix $*)) --answers $(OUT)/answers --exclude $(call split,$(basename $*),test) \
		--teacher $(filter %.model,$^) --text $(filter %.gz %.xz,$^) $(addprefix --lexicon ,$(filter %.lexicon,$^)))

$(call models,en_ewt.medium): $(call models,en_ewt.roberta)
$(call models,en_ewt.small): $(call models,en_ewt.medium)
$(call models,en_masc.medium): $(call models,en_masc.roberta)
$(call models,en_ewt.medium en_ewt.small en_masc.medium): $(OUT)/english.conllu.gz $(OUT)/english.lexicon
$(call models,hu_szeged.medium): $(call models,hu_szeged.xlmr) $(TEXT)/hu/mixed.txt.xz

$(OUT)/linear.model:
	mkdir -p $(OUT); turboparse train $(call split,en_ewt,train) --dev $(call split,en_ewt,dev) $(OPTIONS) -o $@

$(OUT)/english.conllu.gz: | $(OUT)/linear.model
	python $(SCRIPTS)english_text.py $| $(TEXT)/en $@ --words $(call split,en_masc,train) \
		--exclude $(call held_out,en_ewt en_gum en_masc)

$(OUT)/english.lexicon:
	python $(SCRIPTS)english_lexicon.py '$(WORDNET)' > $@.part && mv $@.part $@
