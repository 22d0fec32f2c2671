import io

import pytest
import xlsxwriter

VCF = """##fileformat=VCFv4.2
##INFO=<ID=DP,Description="Depth, in reads">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tA\tB\tC
chr1\t100\trs1\tA\tG\t.\tPASS\tDP=9\tGT:DP\t0/0:9\t0|1:8\t1/1:7
chr1\t200\t.\tC\tT,G\t50\t.\t.\tGT\t1/2\t./.\t0/2
chrX\t300\trs3\tG\tA\t.\tPASS\t.\tGT\t1\t0\t.
"""
GEO = """!Series_title\t"A "quoted" title"
!Sample_title\t"one"\t"two"\t"three"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"
!Sample_characteristics_ch1\t"age: 40"\t"disease: none"\t"age: 61"
!Sample_characteristics_ch1\t"disease: flu"\t""\t"disease: flu"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"
{}!series_matrix_table_end
"""
GCT = "#1.2\n2\t3\nName\tDescription\ta\tb\tc\ng1\t7\t1.5\t2\t3\ng2\t8\t4\t5\t6\n"


def star(forward, reverse):
    head = "".join(f"N_{n}\t9\t9\t9\n" for n in ("unmapped", "multimapping", "noFeature"))
    return f"{head}G1\t100\t{forward}\t{reverse}\nG2\t0\t0\t0\n"


def test_vcf_counts_alternative_alleles(read):
    found = read({"calls.vcf.gz": VCF})
    assert found.table == (
        ["A", "B", "C"],
        ["rs1", "chr1:200", "rs3"],
        [[0, 2, 2], [1, None, 0], [2, 1, None]],
    )
    assert found.features.loc["rs3", ["chromosome", "start", "counted_allele"]].tolist() == [
        *("X", 300, "A")
    ]


def test_vcf_without_calls_is_refused(refusal):
    assert "GT" in refusal(VCF.replace("GT\t1\t0\t.", "DP\t1\t0\t2"))


@pytest.mark.parametrize("between", ["", "/", " "])
def test_letter_pairs_count_the_minor_allele(read, between):
    rows = {"a": "AA CT GG", "b": "AG CC GG", "c": "GG CC NN", "d": "GG -- GG"}
    lines = [",".join([id, *map(between.join, row.split())]) for id, row in rows.items()]
    found = read("\n".join(["id,rs1,rs2,rs3", *lines]))
    assert found.table[2] == [[2, 1, 0], [1, 0, 0], [0, 0, None], [0, None, 0]]
    assert found.features["counted_allele"].tolist()[:2] == ["A", "T"]


def test_plink_phenotype_is_the_label_and_unknown_is_no_class(read):
    rows = ["f1 a 0 0 1 1 0 NA", "f2 b 0 0 2 2 1 2", "f3 c 0 0 0 -9 2 1", "f4 d 0 0 1 2 0 0"]
    found = read("\n".join(["FID IID PAT MAT SEX PHENOTYPE rs1_A rs2_T", *rows]))
    assert found.table == (list("abcd"), ["rs1_A", "rs2_T"], [[0, None], [1, 2], [2, 1], [0, 0]])
    assert (found.column(found.label), found.classes) == (["1", "2", None, "2"], ("1", "2"))


def test_geo_characteristics_go_by_their_key_and_not_their_line(read):
    found = read(GEO.format('"p1"\t1.5\t2\t3\n"p2"\t4\t5\t6\n'))
    assert found.column("disease") == ["flu", "none", "flu"] and found.label == "disease"
    assert found.samples["age"].astype(float).fillna(0).tolist() == [40, 0, 61]


def test_geo_without_values_is_the_sheet_of_a_count_table(read, refusal):
    assert "counts" in refusal(GEO.format(""))
    found = read({"series.txt": GEO.format(""), "c.csv": "gene,two,one,three\nA,1,2,3\nB,4,5,6\n"})
    assert found.column("disease") == ["none", "flu", "flu"]


def test_cut_short_downloads_are_refused(refusal):
    assert "cut short" in refusal(GEO.partition("{}")[0] + '"p1"\t1\t2\t3\n"p2"\t4\t5\t6\n')
    assert "promises 3 rows" in refusal(GCT.replace("2\t3\nName", "3\t3\nName"))


@pytest.mark.parametrize("labels", ["0 0 1", "wt wt ko", "x x y"])
def test_cls_names_the_classes_of_a_gct(read, labels):
    found = read({"a.cls": f"3 2 1\n# wt ko\n{labels}\n", "a.gct": GCT})
    assert found.table == (["a", "b", "c"], ["g1", "g2"], [[1.5, 4], [2, 5], [3, 6]])
    assert found.column("class") == ["wt", "wt", "ko"]


def test_cls_of_another_length_is_refused(refusal):
    assert "2 labels" in refusal({"a.cls": "2 2 1\n# wt ko\n0 1\n", "a.gct": GCT})


def test_gct_1_3_has_rows_about_its_samples(read):
    text = "#1.3\n2\t2\t1\t1\nid\tnote\ta\tb\ndose\tna\t0.5\t1.5\ng1\tx\t1\t2\ng2\ty\t3\t4\n"
    found = read(text)
    assert found.table[1:] == (["g1", "g2"], [[1, 3], [2, 4]])
    assert found.column("dose") == [0.5, 1.5]


def test_htseq_files_are_matched_by_gene_and_named_by_file(read, refusal):
    files = {"a_counts.txt": "G1\t5\nG2\t6\n__ambiguous\t9\n", "b_counts.txt": "G2\t8\nG1\t7\n"}
    sheet = {"sheet.csv": "file,condition\nb_counts.txt,ko\na_counts.txt,wt\n"}
    found = read(sheet | files)
    assert found.table == (["a", "b"], ["G1", "G2"], [[5, 6], [7, 8]])
    assert found.column("condition") == ["wt", "ko"]
    assert "G3" in refusal(files | {"c.txt": "G1\t1\nG2\t2\nG3\t3\n"})


@pytest.mark.parametrize(
    ("forward", "reverse", "strand", "count"),
    [(52, 49, "", 100), (97, 2, "", 97), (3, 96, "", 96), (3, 96, "forward", 3)],
)
def test_star_gives_the_column_of_the_librarys_strand(read, forward, reverse, strand, count):
    files = {f"{folder}/ReadsPerGene.out.tab": star(forward, reverse) for folder in "ab"}
    assert read(files, strand=strand).table == (["a", "b"], ["G1", "G2"], [[count, 0]] * 2)


def test_salmon_gives_its_estimated_counts_alone(read):
    text = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nT1\t900\t700.5\t3.1\t{}\nT2\t9\t8\t1\t2\n"
    found = read({"a/quant.sf": text.format(10.5), "b/quant.sf": text.format(20)})
    assert (found.table[2], found.kind) == ([[10.5, 2], [20, 2]], "counts")


def test_bismark_files_become_proportions_at_all_their_sites(read):
    files = {
        "a.bismark.cov.gz": "chr1\t10\t10\t75\t3\t1\nchr1\t20\t20\t0\t0\t1\n",
        "b.bismark.cov.gz": "chr1\t5\t5\t100\t2\t0\nchr1\t10\t10\t50\t4\t4\n",
    }
    found = read(files)
    sites = ["chr1:5", "chr1:10", "chr1:20"]
    assert found.table == (["a", "b"], sites, [[None, 0.75, 0], [1, 0.5, None]])
    assert found.kind == "proportions"
    assert read(files, fewest_reads=2).table[2][0] == [None, 0.75, None]


@pytest.mark.parametrize(
    "files",
    [
        {
            "cov.csv": "chr,pos,b,a\n1,20,0,5\n1,10,8,4\n",
            "m.csv": "chr,pos,a,b\n1,10,3,4\n1,20,0,0\n",
        },
        {
            "methylated.csv": "chr,pos,a,b\n1,10,3,4\n1,20,0,0\n",
            "unmethylated.csv": "chr,pos,a,b\n1,10,1,4\n1,20,5,0\n",
        },
        "chr,pos,a_meth,a_total,b_meth,b_total\n1,10,3,4,4,8\n1,20,0,5,0,0\n",
    ],
)
def test_methylated_and_total_reads_become_proportions(read, files):
    found = read(files)
    assert (found.kind, found.values.shape) == ("proportions", (2, 2))
    shares = dict(zip(found.ids, found.table[2], strict=True))
    at = [found.table[1].index(site) for site in ("chr1:10", "chr1:20")]
    assert [[shares[id][i] for i in at] for id in "ab"] == [[0.75, 0], [0.5, None]]


def test_more_methylated_than_total_reads_is_refused(refusal):
    files = {
        "m.csv": "chr,pos,a,b\n1,10,5,1\n1,20,0,0\n",
        "t.csv": "chr,pos,a,b\n1,10,4,8\n1,20,5,9\n",
    }
    assert "chr1:10 in a" in refusal(files)


def test_tables_of_other_samples_are_stacked_and_labelled_by_file(read, refusal):
    normal = {"normal.csv": "gene,n1,n2\nTP53,1,2\nMYC,3,4\n"}
    found = read(normal | {"tumour.csv": "gene,t1,t2\nMYC,7,8\nTP53,5,6\n"})
    assert found.table[2] == [[1, 3], [2, 4], [5, 7], [6, 8]]
    assert found.column(found.label) == ["normal", "normal", "tumour", "tumour"]
    assert "“n1” is in both" in refusal(normal | {"again.csv": normal["normal.csv"]})


def test_workbook_gives_its_largest_or_its_chosen_worksheet(read):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in (("small", 2), ("large", 9)):
            sheet = book.add_worksheet(name)
            sheet.write_row(2, 1, ["gene", 101, 102])
            for row in range(rows):
                sheet.write_row(3 + row, 1, [f"G{row}", 1.234, row + 1])
    files = {"book.xlsx": content.getvalue()}
    found = read(files)
    assert found.table[0] == ["101", "102"] and found.table[2][0] == [1.234] * 9
    assert "“large”" in found.notes
    assert len(read(files, worksheet="small").features) == 2


def test_three_samples_whose_first_windows_are_empty_are_no_bismark_file(read):
    rows = (f"chr1\t{500 * i}\t{500 * i + 500}\t0\t0\t{max(i - 60, 0) ** 3}\n" for i in range(70))
    found = read("".join(rows))
    assert (found.kind, found.values.shape) == ("counts", (3, 70))


@pytest.mark.parametrize("first", ["NaN\t3\t1", "75.0\t3.0\t1.0", "7.5E+01\t3\t1"])
def test_bismark_file_is_known_after_a_spreadsheet(read, first):
    rest = "".join(f"chr1\t{i}\t{i}\t50\t2\t2\n" for i in range(20, 29))
    assert read(f"chr1\t10\t10\t{first}\n{rest}").table[2] == [[0.75] + [0.5] * 9]
