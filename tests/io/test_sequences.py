import pytest

A, B, C = "MKTAYIAKQRQISFVKSHFSRQ", "MEEPQSDPSVEPPLSQETFSDL", "MALWMRLLPLLALLALWGPDPA"
DNA = "ACGTTGCAAGGCTTAACGGATCCATGCAGTCAGT"


def sequences(found):
    return dict(zip(found.ids, found.values[:, 0], strict=True))


@pytest.mark.parametrize("id", ["both", "renamed"])
def test_sequence_in_two_class_files_is_kept_once_and_unlabelled(read, id):
    found = read({"x.fa": f">a\n{A}\n>both\n{B}\n", "y.fa.gz": f">{id}\n{B}\n>c\n{C}\n"})
    assert list(found.ids) == ["a", "both", "c"]
    assert found.column("file") == ["x", None, "y"] and found.y.tolist() == [0, -1, 1]
    assert found.column("found_in")[1] == "x + y" and "both" in found.notes


def test_files_that_number_their_own_sequences_lose_none(read):
    found = read({"x.fa": f">1\n{A}\n", "y.fa": f">1\n{B}\n"})
    assert sequences(found) == {"x/1": A, "y/1": B}


def test_files_of_one_name_are_labelled_by_their_folder(read):
    assert read({"x/s.fa": f">a\n{A}\n", "y/s.fa": f">b\n{B}\n"}).classes == ("x", "y")


def test_header_fields_give_label_and_set(read):
    rows = zip("abcd", "1010", ["training"] * 3 + ["testing"], (A, B, C, A + B), strict=True)
    found = read("".join(f">{id}|{label}|{use}\n{text}\n" for id, label, use, text in rows))
    assert list(found.ids) == list("abcd") and found.column(found.label) == list("1010")
    assert found.column("set")[-1] == "testing"


def test_uniprot_header_gives_the_gene_and_joins_a_sheet_by_accession(read):
    fasta = f">sp|P1|A_HUMAN One OS=Homo sapiens GN=TP53 PE=1\n{A}\n>sp|P2|B_HUMAN Two\n{B}\n"
    found = read({"p.fa": fasta, "labels.csv": "Entry,family\nP2,y\nP1,x\n"})
    assert found.column("symbol") == ["TP53", None] and found.column("family") == ["x", "y"]


@pytest.mark.parametrize(
    "text",
    [
        f"  >a\n;a comment\n{DNA[:10]} {DNA[10:20]}\n\n{DNA[20:].lower()}\n",
        f"> a\n1 {DNA[:20]}\n21 {DNA[20:]}\n",
        f">a\n{DNA}\n\ufeff>a\n{DNA}\n",
        f'">a one, partial"\n{DNA}\n',
        f"id\tsequence\na\t{DNA}\n",
        f"LOCUS       a                         34 bp    DNA     linear   PLN 30-NOV-2006\n"
        f"ACCESSION   a\nORIGIN\n        1 {DNA.lower()}\n//\n",
    ],
)
def test_ways_of_writing_one_sequence_agree(read, text):
    found = read(text)
    assert (sequences(found), found.kind) == ({"a": DNA}, "dna")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f">a\n{A}>b\n{B}\n", "“>”"),
        (f">a\n{A}\nseq_2\n{B}\n", "“_”"),
        (f">a\n{A[:9]}1{A[9:]}\n", "position 10"),
        (f"{DNA}\n>b\n{DNA}\n", "before any header"),
        (f">P1;CRAB\nALPHA CRYSTALLIN\n{A}*\n", "PIR"),
        (f">\n{A}\n", "record 1"),
        (f">a\n{A}\n>last\n", "last"),
        (f">a\n{A}\n>b\n{B}\n>gene\n{DNA}\n", "gene"),
        (f"id,sequence,class\na,{A},x\nb,,y\nc,{C},y\n", "line 3"),
        (f"id,sequence,class\na,{A},x\na,{A},y\n", "id a"),
    ],
)
def test_broken_sequences_are_refused_by_name(refusal, text, words):
    assert words in refusal(text)


def test_short_peptides_of_base_letters_stay_protein_or_can_be_called_so(read):
    assert read(f">a\n{A}\n>b\nGATTACA\n").kind == "protein"
    assert read(">b\nGATTACA\n", kind="protein").kind == "protein"


def test_table_of_sequences_needs_no_ids_or_titles(read):
    assert read(f"peptide,label\n{A},1\n{B},0\n").classes == ("0", "1")
    assert list(sequences(read(f"{DNA}\n{DNA[::-1]}\n")).values()) == [DNA, DNA[::-1]]


def test_sequences_of_probes_do_not_hide_their_measurements(read):
    text = f"probe,sequence,s1,s2,s3\np1,{DNA},1,2,3\np2,{DNA[::-1]},4,5,6\n"
    assert read(text).table[2] == [[1, 4], [2, 5], [3, 6]]
