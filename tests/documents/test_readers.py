import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from genizah_mart.documents.labelled import load_labelled
from genizah_mart.documents.pages import load_pages
from genizah_mart.documents.regions import read_text_mask
from genizah_mart.errors import GenizahError
from genizah_mart.learning.images import read_grey
from tests.documents.drawings import alto, block, glyphs, page, page_xml, region, save, write_idx

GREY = page(0)[0]


def turned(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return image.transpose(Image.Transpose.ROTATE_90), {"exif": exif}


def deep(factor, dtype):
    return lambda _: (Image.fromarray((GREY.astype(float) * factor).astype(dtype)), {})


FORMS = {
    "colour.png": lambda image: (image.convert("RGB"), {}),
    "colour.jpg": lambda image: (image.convert("RGB"), {}),
    "cmyk.jpg": lambda image: (image.convert("CMYK"), {}),
    "palette.png": lambda image: (image.convert("P"), {}),
    "ink-on-clear.png": lambda image: (
        Image.merge("LA", [Image.new("L", image.size), Image.fromarray(255 - GREY)]),
        {},
    ),
    "lzw.TIF": lambda image: (image.convert("RGB"), {"compression": "tiff_lzw"}),
    "16-bit.png": deep(257, np.uint16),
    "16-bit.tif": deep(257, np.uint16),
    "big-endian.tif": deep(257, ">u2"),
    "12-bit.tif": deep(16.06, np.uint16),
    "float.tif": deep(1 / 255, np.float32),
    "turned.jpg": turned,
    "turned.png": turned,
    "turned.tif": turned,
    "turned-16-bit.tif": lambda image: turned(deep(257, np.uint16)(image)[0]),
    "turned-16-bit.png": lambda image: turned(deep(257, np.uint16)(image)[0]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_kind_of_scan_reads_as_the_same_page(tmp_path, name):
    image, options = FORMS[name](Image.fromarray(GREY))
    image.save(tmp_path / name, **options)
    difference = np.abs(read_grey(tmp_path / name).astype(int) - GREY)
    assert difference.mean() <= (4 if name.endswith("jpg") else 0.1)


def samples(bits, n_channels=1, grey=GREY):
    values = np.rint(grey * ((2**bits - 1) / 255)).astype(np.uint16)
    return np.dstack([values] * n_channels) if n_channels > 1 else values


WHITE_IS_ZERO = {"photometric": "miniswhite"}
DEEP_TIFFS = {
    "white is zero": (samples(16, grey=255 - GREY), WHITE_IS_ZERO),
    "big-endian": (samples(16, grey=255 - GREY), WHITE_IS_ZERO | {"byteorder": ">"}),
    "12-bit white is zero": (samples(12, grey=255 - GREY), WHITE_IS_ZERO),
    "float white is zero": (1 - GREY.astype(np.float32) / 255, WHITE_IS_ZERO),
    "16-bit colour": (samples(16, 3), {}),
    "12-bit colour": (samples(12, 3), {"compression": "lzw"}),
    "packed colour": (samples(12, 3), {"bitspersample": 12}),
    "planes": (np.array([samples(14)] * 3), {"planarconfig": "separate", "photometric": "rgb"}),
    "ink on clear": (np.dstack([0 * samples(12, 3), samples(12, grey=255 - GREY)]), {}),
    "turned": (np.rot90(samples(12, 3)), {"extratags": [(0x0112, "H", 1, 6)]}),
}


@pytest.mark.parametrize("name", DEEP_TIFFS)
def test_deep_tiffs_read_as_the_same_page(tmp_path, name):
    pixels, options = DEEP_TIFFS[name]
    tifffile.imwrite(tmp_path / "scan.tif", pixels, **options)
    assert (read_grey(tmp_path / "scan.tif") == GREY).all()


@pytest.mark.parametrize(
    "encode", [imagecodecs.png_encode, imagecodecs.jpeg2k_encode], ids=["png", "jp2"]
)
@pytest.mark.parametrize("bits", [10, 12, 14, 16])
def test_deep_colour_reads_as_the_same_page(tmp_path, encode, bits):
    part = GREY[:64, :64]
    (tmp_path / "scan").write_bytes(encode(samples(bits, 3, part)))
    assert np.abs(read_grey(tmp_path / "scan").astype(int) - part).max() <= 1


def test_a_tiff_cut_anywhere_is_named(tmp_path):
    tifffile.imwrite(tmp_path / "scan.tif", samples(12, 3)[:64, :64], compression="zlib")
    whole = (tmp_path / "scan.tif").read_bytes()
    for end in [*range(0, 300, 3), len(whole) // 2]:
        (tmp_path / "scan.tif").write_bytes(whole[:end])
        with pytest.raises(GenizahError, match=r"scan\.tif cannot be read"):
            read_grey(tmp_path / "scan.tif")


def test_unreadable_files_are_named_and_the_rest_go_on(tmp_path, caplog):
    for n, (image, label) in enumerate(zip(*glyphs(6), strict=True)):
        save(image, tmp_path / ["א ב", "007", "=1+1"][label] / "deeper" / f"{n}.png")
    save(GREY, tmp_path / "007/cut.png")
    (tmp_path / "007/cut.png").write_bytes((tmp_path / "007/cut.png").read_bytes()[:900])
    for name in ("empty.jpg", "._0.png", "Thumbs.db"):
        (tmp_path / "007" / name).touch()
    data = load_labelled(tmp_path)
    assert (data.classes, len(data.images), data.n_skipped) == (["007", "=1+1", "א ב"], 6, 2)
    assert "cut.png cannot be read" in caplog.text
    assert "empty.jpg cannot be read" in caplog.text


def test_train_and_test_folders_are_a_split_and_not_classes(tmp_path):
    for n, (image, label) in enumerate(zip(*glyphs(9), strict=True)):
        save(image, tmp_path / ("training" if n < 6 else "Test") / "abc"[label] / f"{n}.png")
    data = load_labelled(tmp_path)
    assert data.classes == ["a", "b", "c"]
    assert sorted(data.codes[data.is_test]) == [0, 1, 2]


def test_a_table_gives_labels_and_books(tmp_path):
    for n, image in enumerate(glyphs(5)[0]):
        save(image, tmp_path / f"caps/{n}.png")
    lines = [f"caps\\{n}.png;{style};B{n // 2};z{n % 2}" for n, style in enumerate([*"aabb", ""])]
    (tmp_path / "labels.csv").write_text("\n".join(["File;Style;Book;Other", *lines]))
    data = load_labelled(tmp_path)
    assert (data.codes.tolist(), data.books.tolist()) == ([0, 0, 1, 1], ["B0", "B0", "B1", "B1"])
    assert load_labelled(tmp_path, label="other").classes == ["z0", "z1"]
    (tmp_path / "labels.csv").write_text("file,label\ncaps/0.png,a\ncaps/0.png,b\n")
    with pytest.raises(GenizahError, match=r"line 3: caps/0\.png already has another label"):
        load_labelled(tmp_path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "header promises"),
        (lambda path: path.write_text("<html>Not found</html>"), "not an IDX file"),
        (lambda path: path.write_bytes(b"\x1f\x8b\x08"), "damaged"),
        (lambda path: write_idx(path, np.zeros(5, np.uint8)), "one label for each image"),
        (lambda path: path.unlink(), "Put train-labels-idx1-ubyte beside it"),
    ],
)
def test_idx_files_are_read_or_refused_with_the_cause(tmp_path, damage, message):
    images, labels = glyphs(6)
    write_idx(tmp_path / "train-images-idx3-ubyte.gz", images)
    write_idx(tmp_path / "train-labels-idx1-ubyte", labels)
    assert (load_labelled(tmp_path).images == images).all()
    damage(tmp_path / "train-labels-idx1-ubyte")
    with pytest.raises(GenizahError, match=message):
        load_labelled(tmp_path)


def test_sets_without_two_classes_are_refused(tmp_path):
    with pytest.raises(GenizahError, match="no labelled images"):
        load_labelled(tmp_path)
    for n in range(3):
        save(GREY, tmp_path / f"only/{n}.png")
    with pytest.raises(GenizahError, match="3 of only"):
        load_labelled(tmp_path)


TEXT, CAP = (10, 10, 90, 60), (10, 10, 30, 30)
BORDER = (2, 2, 98, 78)
MARGINS = '<RightMargin HPOS="270" WIDTH="30"/><BottomMargin VPOS="200" HEIGHT="40"/>'
POLYGON = '<TextBlock><Shape><Polygon POINTS="10 10 90 10 90 60 10 60"/></Shape></TextBlock>'


@pytest.mark.parametrize(
    "xml",
    [
        alto(block(CAP, tag="D") + block(TEXT) + "<TextBlock/>", (100, 80)),
        alto(POLYGON + block(CAP, "Illustration"), (100, 80)),
        alto(block(np.multiply(TEXT, 3)) + block(np.multiply(CAP, 3), tag="D"), (300, 240)),
        page_xml(region(CAP, kind="drop-capital") + region(TEXT), (100, 80)),
        page_xml(region(TEXT, "TableRegion") + region(CAP, "ImageRegion"), (100, 80)),
        alto(block(CAP, tag="D") + block(TEXT), ("", "")),
        alto(MARGINS + block(np.multiply(TEXT, 3)) + block(np.multiply(CAP, 3), tag="D"), ("", "")),
        alto(block(TEXT) + block(CAP, tag="D") + block(BORDER, "Illustration"), (100, 80)),
        *(
            page_xml(
                region(TEXT) + region(CAP, "ImageRegion") + region(box, "GraphicRegion", kind),
                (100, 80),
            )
            for box, kind in [(BORDER, "frame"), (TEXT, "frame"), (BORDER, "decoration")]
        ),
    ],
)
def test_alto_and_page_give_the_text_less_its_pictures(tmp_path, xml):
    (tmp_path / "p.xml").write_text(xml)
    expected = np.zeros((80, 100), dtype=bool)
    expected[10:61, 10:91] = True
    expected[10:31, 10:31] = False
    assert (read_text_mask(tmp_path / "p.xml", (80, 100)) == expected).all()


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ("<alto>", "not well-formed"),
        ("<TEI/>", "not an ALTO or PAGE file"),
        (alto(block(TEXT), (80, 100)), "neither cropped nor turned"),
        (alto(block(np.multiply(TEXT, 3)), ("", "")), "no size, and its regions reach beyond"),
        (alto("<MeasurementUnit>mm10</MeasurementUnit>", ("", "")), "its unit is mm10"),
        (alto(block(TEXT).replace("80", "wide"), (100, 80)), "line 4: the coordinates"),
    ],
)
def test_bad_region_files_name_the_cause(tmp_path, xml, message):
    (tmp_path / "p.xml").write_text(xml)
    with pytest.raises(GenizahError, match=message):
        read_text_mask(tmp_path / "p.xml", (80, 100))


def test_pages_find_their_regions_and_their_books(tmp_path):
    files = {
        "bible_f12r.png": "bible_f12r.xml",
        "herbal_1787_0007.png": "page/herbal_1787_0007.xml",
        "psalter/images/1.png": "psalter/alto/1.alto.xml",
    }
    for image, xml in files.items():
        save(GREY[:96, :96], tmp_path / image)
        (tmp_path / xml).parent.mkdir(exist_ok=True)
        (tmp_path / xml).write_text(alto("", (96, 96)))
    assert [p.book for p in load_pages(tmp_path)[0]] == ["bible", "herbal_1787", "psalter"]


def test_regions_with_no_page_size_are_in_the_pixels_of_the_scan(tmp_path):
    for name, size in ("sized", GREY.shape[::-1]), ("unsized", ("", "")):
        save(GREY, tmp_path / f"{name}.png")
        (tmp_path / f"{name}.xml").write_text(alto(block(page(0)[1]), size))
    sized, unsized = load_pages(tmp_path)[0]
    assert sized.is_text.any() and (sized.is_text == unsized.is_text).all()
    assert sized.sample_is_text.sum() == unsized.sample_is_text.sum()


def test_real_regions_give_the_published_masks(public_data):
    files = sorted((public_data / "pages").glob("*.xml"))
    assert len(files) == 38
    for path in files:
        expected = np.asarray(Image.open(path.with_suffix(".mask.png"))) == 1
        assert (read_text_mask(path, expected.shape) == expected).mean() > 0.995, path.name
