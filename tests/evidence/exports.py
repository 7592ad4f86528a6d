"""Two works, as each program saves them. The first quotes another work's DOI, as many do."""

TITLES = ["Does sleep help? A trial, in two parts", "A second trial"]
REFS = [{"pmid:70000101", "doi:10.5555/s41586-022-04622-3"}, {"doi:10.5555/two"}]
DOI, OTHER = "10.5555/s41586-022-04622-3", "10.5555/other"

TABLES = {
    "Zotero": f"""\
"Key","Publication Year","Author","Title","Publication Title","DOI","Url","Abstract Note","Extra"
"K1","2020","Test, A.B.; Trial, C.","{TITLES[0]}","Test J","{DOI}","","See {OTHER}.
@misc{{a, title={{In a note}}}}","Place: Here
PMID: 70000101"
"K2","2021","Trial, C.","{TITLES[1]}","Test J","","https://doi.org/10.5555/two","",""
""",
    "PubMed's CSV": f"""\
PMID,Title,Authors,Citation,Journal/Book,Publication Year,Create Date,PMCID,DOI
70000101,"{TITLES[0]}","Test AB, Trial C.",Erratum in doi: {OTHER},Test J,2020,2019/03/30,,{DOI}
,{TITLES[1]},Trial C.,,Test J,2021,2021/01/02,,10.5555/two
""",
    "Scopus": f"""\
Authors,Title,Year,Source title,Cited by,DOI,References,PubMed ID,Source
Test A.B.; Trial C.,"{TITLES[0]}",2020,Test J,12,{DOI},{OTHER},70000101,Scopus
Trial C.,{TITLES[1]},2021,Test J,3,10.5555/two,,,Scopus
""",
    "Embase": f"""\
"Title","Author Names","Source","Source title","Publication Year","Medline PMID","DOI"
"{TITLES[0]}","Test A.B., Trial C.","Test J (2020) 1:2","Test J","2020","70000101","{DOI}"
"{TITLES[1]}","Trial C.","Test J (2021) 2:1","Test J","2021","","10.5555/two"
""",
    "Embase, a field to a row": f"""\
"SEARCH QUERY","sleep"

"TITLE","{TITLES[0]}"
"AUTHOR NAMES","Test A.B.","Trial C."
"SOURCE TITLE","Test J"
"PUBLICATION YEAR","2020"
"MEDLINE PMID","70000101"
"DOI","{DOI}"

"TITLE","{TITLES[1]}"
"AUTHOR NAMES","Trial C."
"DOI","10.5555/two"
""",
}
OTHERS = {
    "Web of Science's tabs": f"""\
PT\tAU\tTI\tSO\tCR\tPY\tDI\tPM
J\tTest, AB; Trial, C\t{TITLES[0]}\tTest J\tDOI {OTHER}\t2020\t{DOI}\t70000101\t
J\tTrial, C\t{TITLES[1]}\tTest J\t\t2021\t10.5555/two\t\t
""",
    "Web of Science": f"""\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Test, AB
   Trial, C
TI Does sleep help? A trial,
   in two parts
SO Test J
CR Other A, 2001, TEST J, DOI {OTHER}
PY 2020
DI {DOI}
UT MEDLINE:70000101
ER

PT J
TI {TITLES[1]}
DI 10.5555/two
ER

EF
""",
    "EndNote": f"""\
%0 Journal Article
%A Test, A. B.
%A Trial, C.
%T {TITLES[0]}
%J Test J
%D 2020
%X See
{OTHER}
%R {DOI}
%M 70000101
%W NLM

%0 Book
%T {TITLES[1]}
%M 12345678
%U https://doi.org/10.5555/two
""",
    "EndNote's XML": f"""\
<?xml version="1.0" encoding="UTF-8"?><xml><records><record>
<ref-type name="Journal Article">17</ref-type><contributors><authors>
<author><style>Test, A. B.</style></author><author>Trial, C.</author></authors></contributors>
<titles><title><style>Does sleep </style><style face="italic">help</style><style>? A trial,
in two parts</style></title><secondary-title>Test J</secondary-title></titles>
<dates><year>2020</year></dates><abstract>See {OTHER}</abstract>
<accession-num>70000101</accession-num><remote-database-name>MEDLINE</remote-database-name>
<electronic-resource-num>{DOI}</electronic-resource-num></record>
<record><titles><title>{TITLES[1]}</title></titles>
<urls><related-urls><url>https://doi.org/10.5555/two</url></related-urls></urls></record>
</records></xml>
""",
    "Embase's RIS": f"""\
TY  - JOUR
A1  - Test, A.B.
A1  - Trial, C.
T1  - {TITLES[0]}
JF  - Test J
Y1  - 2020
DB  - Embase
DB  - Medline
U2  - L2000000001
C5  - 70000101
DO  - {DOI}
ER  -

TY  - JOUR
T1  - {TITLES[1]}
DB  - Embase
AN  - 2000002
DO  - 10.5555/two
ER  -
""",
    "PubMed's summaries": f"""\
1: Test AB, Trial C. Does sleep help? A trial, in two
parts. Test J. 2020 Feb;63(2):103640. doi: 10.5555/s41586-
022-04622-3. Epub 2019 Mar
25. Erratum in: Test J. 2021;64:1. doi: {OTHER}. PMID:
70000101.

2: Trial C. {TITLES[1]}. Test J. 2021;2:1. doi: 10.5555/t
wo. Epub ahead of print.
""",
    "a bibliography": f"""\
References

Test AB, Trial C. {TITLES[0]}. Test J. 2020;63:1. doi:{DOI}. PMID: 70000101.
Trial C. {TITLES[1]}. Test J. 2021;2:1.
https://doi.org/10.5555/two
""",
}
ABSTRACTS = f"""\
1. Test J. 2020 Feb;63(2):103640. doi: {DOI}.

{TITLES[0]}.

Test AB(1), Trial C(1)(2).

Comment in
    Test J. 2021;64:1. doi: {OTHER}.

DOI: {DOI}
PMID: 70000101 [Indexed for MEDLINE]


2. Test J. 2021;2:1.

{TITLES[1]}.

Trial C.

PMID: 70000202
"""
EXPORTS = TABLES | OTHERS
