"""The built-in head rules, in the syntax of a rule file (see `heads`)."""

# Collins (1999), with NML taken as NP and the wrapper headed by its first clause.
COLLINS = """
ADJP left NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB
ADVP right RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN
CONJP right CC RB IN
FRAG,UCP,X right
INTJ,NX,PRN left
LST right LS :
NAC left NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW
NP,NML right-any NN NNP NNPS NNS NX NML POS JJR
NP,NML left NP
NP,NML right-any $ ADJP PRN
NP,NML right CD
NP,NML right-any JJ JJS RB QP
PP right IN TO VBG VBN RP FW
PRT right RP
QP left $ IN NNS NN JJ RB DT CD NCD QP JJR JJS
ROOT left-any S SINV SQ SBARQ
RRC right VP NP ADVP ADJP PP
S left TO IN VP S SBAR ADJP UCP NP
SBAR left WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG
SBARQ left SQ S SINV SBARQ FRAG
SINV left VBZ VBD VBP VB MD VP S SINV ADJP NP
SQ left VBZ VBD VBP VB MD VP SQ
VP left TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP
WHADJP left CC WRB JJ ADJP
WHADVP right CC WRB
WHNP left WDT WP WP$ WHADJP WHPP WHNP
WHPP right IN TO FW
* conjunction CC
"""

# NEGRA and TIGER: head edges where there are any, then categories and STTS tags.
NEGRA = """
* left @HD
AA,AP,MTA right-any ADJA ADJD CARD PIAT PIS PIDAT VVPP
AA,AP,MTA right AP CAP NM AA
AVP right ADV AVP CAVP PROAV PWAV ADJD
CAC,CAP,CAVP,CCP,CNP,CO,CPP,CS,CVP,CVZ left @CJ
CAC left-any APPR APZR AVP
CAP left-any ADJA ADJD AP CARD NM
CAVP left-any ADV AVP PWAV
CCP left-any KOUS KOUI
CNP left-any NN NE NP PN MPN PPER
CPP left-any PP PROAV
CS left S CS
CVP,CVZ left-any VP VZ VVINF VVPP VVIZU
DL left @DH S CS
MPN,PN right NE NN FM NP
NM right CARD NN
NP left @PH NN NE PN MPN CNP PPER PDS PIS PRELS PRF PWS NP
NP right @NK
PP left @PH APPR APPRART APPO PROAV @AC KOKOM APZR
ROOT left-any S CS DL
S left VVFIN VAFIN VMFIN VVIMP VAIMP VP CVP S CS
VP right-any VVINF VVPP VVIZU VAINF VAPP VMINF VMPP VZ
VP right VP CVP
VZ right-any VVINF VAINF VMINF
"""

# Head edges, then the edges that stand in for them in Alpino, CGN and the NEGRA family.
EDGE = """
* left-any @HD @hd @H @head @Head
* left @cmp @rhd @whd @nucl @cnj @CJ @AC @mwp @dp
* right @NK
* left
"""

TABLES = {"collins": COLLINS, "negra": NEGRA, "edge": EDGE}
