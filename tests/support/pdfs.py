"""Small PDFs of our own, for the tests, the demo and the benchmarks.

Places are in points from the top left of an A4 page. Things are drawn in the order given.
"""

import textwrap
import zlib
from dataclasses import dataclass, field

WIDTH, HEIGHT = 595, 842
LEADING = 14


@dataclass
class Page:
    content: bytes = b""
    annotations: list[str] = field(default_factory=list)
    image: tuple[int, int, bytes] | None = None  # width, height and grey pixels; fills the page
    rotate: int = 0


def text(x, y, words, size=11, hidden=False):
    """One line. Letters outside Windows-1252 can be extracted, but have no glyphs to show."""
    try:
        font, codes = "F1", words.encode("cp1252")
    except UnicodeEncodeError:
        font, codes = "F2", words.encode("utf-16-be")
    mode = 3 if hidden else 0
    return f"BT /{font} {size} Tf {mode} Tr {x} {HEIGHT - y} Td <{codes.hex()}> Tj ET\n".encode()


def column(x, y, lines):
    """A drawing for each line, from the top down."""
    return [text(x, y + LEADING * row, line) for row, line in enumerate(lines) if line]


def table(x, y, rows, width=110):
    """A ruled table."""
    return b"".join(
        f"{x + width * across} {HEIGHT - y - 20 * (down + 1)} {width} 20 re S\n".encode()
        + text(x + width * across + 4, y + 20 * down + 14, cell)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    )


def link(url):
    return f"/Subtype /Link /Rect [60 60 160 75] /A << /S /URI /URI <{url.encode().hex()}> >>"


def text_field(name, value):
    return f"/Subtype /Widget /Rect [60 90 160 105] /FT /Tx /T {_string(name)} /V {_string(value)}"


def tick_box(name, ticked):
    state = "/Yes" if ticked else "/Off"
    return (
        f"/Subtype /Widget /Rect [60 120 75 135] /FT /Btn /T {_string(name)} /V {state} /AS {state}"
        " /AP << /N << /Yes << >> /Off << >> >> >>"
    )


def note(words):
    return f"/Subtype /FreeText /Rect [60 150 260 180] /Contents {_string(words)}"


def prose_pages(paragraphs, width=85):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, width), ""]]
    return [
        Page(b"".join(column(60, 60, lines[start : start + 52])))
        for start in range(0, len(lines), 52)
    ]


def scanned(page):
    """A picture of the page, with no text layer."""
    import pypdfium2

    with pypdfium2.PdfDocument(build_pdf([page])) as document:
        picture = document[0].render(scale=2.5, grayscale=True).to_pil()
        return Page(image=(*picture.size, picture.tobytes()))


def prose_pdf(paragraphs, **options):
    """These paragraphs, on as many pages as they take."""
    return build_pdf(prose_pages(paragraphs), **options)


def build_pdf(pages, info=None, language="", compress=True, locked=False, attachment=b""):
    """`info` is the PDF's own metadata. A `locked` file asks for a password, and none fits."""
    objects = [b"", b""]  # the catalogue and the page tree

    def add(entries, stream=None):
        if stream is None:
            objects.append(f"<< {entries} >>".encode())
        else:
            data = zlib.compress(stream) if compress else stream
            entries += f" /Length {len(data)}" + " /Filter /FlateDecode" * compress
            objects.append(b"<< %b >>\nstream\n%b\nendstream" % (entries.encode(), data))
        return f"{len(objects)} 0 R"

    fonts = _fonts(add)
    kids, fields = [], []
    for page in pages:
        content, images = page.content, ""
        if page.image:
            width, height, pixels = page.image
            shape = f"/Width {width} /Height {height} /ColorSpace /DeviceGray /BitsPerComponent 8"
            images = f"/XObject << /Scan {add(f'/Subtype /Image {shape}', pixels)} >>"
            content = f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm /Scan Do Q\n".encode() + content
        marks = [(add(f"/Type /Annot {entries}"), entries) for entries in page.annotations]
        fields += [mark for mark, entries in marks if "/Widget" in entries]
        kids.append(
            add(
                f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Rotate {page.rotate}"
                f" /Resources << /Font << {fonts} >> {images} >> /Contents {add('', content)}"
                f" /Annots [{' '.join(mark for mark, _ in marks)}]"
            )
        )
    catalogue = "/Type /Catalog /Pages 2 0 R"
    if fields:
        catalogue += f" /AcroForm << /Fields [{' '.join(fields)}] >>"
    if language:
        catalogue += f" /Lang ({language})"
    if attachment:
        file = add(f"/Type /Filespec /F (data) /EF << /F {add('', attachment)} >>")
        catalogue += f" /Names << /EmbeddedFiles << /Names [(data) {file}] >> >>"
    objects[0] = f"<< {catalogue} >>".encode()
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>".encode()
    about = " ".join(f"/{key} {_string(value)}" for key, value in (info or {}).items())
    trailer = f"/Root 1 0 R /Info {add(about)}"
    if locked:
        lock = add(f"/Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}>")
        trailer += f" /Encrypt {lock} /ID [<01> <01>]"
    return _file(objects, trailer)


def _fonts(add):
    latin = add("/Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding")
    ranges = "".join(f"<{n:02x}00> <{n:02x}ff> <{n:02x}00>\n" for n in range(256))
    mapping = add("", f"begincmap\n256 beginbfrange\n{ranges}endbfrange\nendcmap".encode())
    shape = add("/FontName /Any /Flags 4 /Ascent 880 /Descent -120 /FontBBox [0 -120 1000 880]")
    glyphs = add(
        f"/Type /Font /Subtype /CIDFontType2 /BaseFont /Any /FontDescriptor {shape} /DW 1000"
        " /W [0 8191 500] /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>"
    )
    any_script = add(
        "/Type /Font /Subtype /Type0 /BaseFont /Any /Encoding /Identity-H"
        f" /DescendantFonts [{glyphs}] /ToUnicode {mapping}"
    )
    return f"/F1 {latin} /F2 {any_script}"


def _string(words):
    return f"<feff{words.encode('utf-16-be').hex()}>"


def _file(objects, trailer):
    body = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
    index = ["0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        index.append(f"{len(body):010} 00000 n \n")
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    end = (
        f"xref\n0 {len(index)}\n{''.join(index)}trailer\n<< /Size {len(index)} {trailer} >>\n"
        f"startxref\n{len(body)}\n%%EOF\n"
    )
    return bytes(body) + end.encode()
