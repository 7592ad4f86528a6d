"""Files with a name in each place where real programs put one."""

import io
import zipfile

import openpyxl
import pikepdf
from openpyxl.comments import Comment
from PIL import Image, PngImagePlugin

NAME = "Zawadzki"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SLIDES = "http://schemas.openxmlformats.org/presentationml/2006/main"
XMP = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><creator>{NAME}</creator></x:xmpmeta>'.encode()


def image(kind):
    exif, text, written = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[315] = NAME
    if kind == "JPEG":
        exif[274] = 6
    text.add_text("Author", NAME)
    more = {"exif": exif, "xmp": XMP, "comment": NAME.encode(), "pnginfo": text}
    Image.effect_mandelbrot((40, 30), (-2, -1, 1, 1), 20).convert("RGB").save(written, kind, **more)
    return written.getvalue() + NAME.encode() * (kind == "JPEG")


def pdf(says="Sleep helps.", script=False, **saving):
    document, written, Name = pikepdf.new(), io.BytesIO(), pikepdf.Name
    page = document.add_blank_page()
    font = {"/Type": Name.Font, "/Subtype": Name.Type1, "/BaseFont": Name.Helvetica}
    photo = document.make_stream(image("JPEG"), Filter=Name.DCTDecode, Subtype=Name.Image)
    photo["/PTEX.FileName"] = f"/home/{NAME}/figure.pdf"
    page.Resources = pikepdf.Dictionary(Font={"/F": font}, XObject={"/Photo": photo})
    page.Contents = document.make_stream(f"BT /F 12 Tf 50 700 Td ({says}) Tj ET".encode())
    note = {"/Subtype": Name.Text, "/Rect": [0, 0, 9, 9], "/T": NAME, "/Contents": "Check this."}
    path = {"/S": Name.URI, "/URI": f"file:///Users/{NAME}/data.csv"}
    page.Annots = [note, {"/Subtype": Name.Link, "/Rect": [0, 0, 9, 9], "/A": path}]
    document.docinfo.Author = NAME
    document.Root.Metadata = document.make_stream(XMP)
    document.attachments[f"{NAME}.txt"] = NAME.encode()
    if script:
        document.Root.OpenAction = {"/S": Name.JavaScript, "/JS": "app.alert(1)"}
    document.save(written, fix_metadata_version=False, **saving)
    return written.getvalue()


def zipped(parts):
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = NAME.encode()
        for name, content in parts.items():
            archive.writestr(name, content)
    return written.getvalue()


def related(*links):
    each = (
        f'<Relationship Id="r{n}" Type="{OFFICE}/{kind}" Target="{to}"'
        + ' TargetMode="External"' * (":" in to)
        + "/>"
        for n, (kind, to) in enumerate(links)
    )
    return f"<Relationships>{''.join(each)}</Relationships>"


def package(parts):
    common = {
        "[Content_Types].xml": '<Types><Override PartName="/docProps/core.xml"/></Types>',
        "_rels/.rels": related(("core-properties", "docProps/core.xml")),
        "docProps/core.xml": f"<coreProperties><creator>{NAME}</creator></coreProperties>",
        "docProps/app.xml": f"<Properties><Company>{NAME} Lab</Company></Properties>",
    }
    return zipped(common | parts)


def word(says="<w:t>Sleep helps.</w:t>", macro=False):
    spaces, by = f'xmlns:w="{WORD}" xmlns:r="{OFFICE}"', f'w:author="{NAME}" w:initials="ZZ"'
    body = f'<w:p><w:ins {by}><w:r>{says}</w:r></w:ins><docPr descr="C:\\{NAME}\\a.jpg"/></w:p>'
    links = [("people", "people.xml"), ("hyperlink", f"file:///C:/Users/{NAME}/a.xlsx")]
    return package(
        {
            "word/document.xml": f"<w:document {spaces}>{body}</w:document>",
            "word/_rels/document.xml.rels": related(*links, *[("vbaProject", "v.bin")] * macro),
            "word/comments.xml": f"<w:comment {spaces} {by}><w:t>Check this.</w:t></w:comment>",
            "word/people.xml": f"<w:person {spaces} {by}/>",
            "word/settings.xml": f'<s {spaces}><w:attachedTemplate r:id="r0"/></s>',
            "word/_rels/settings.xml.rels": related(("attachedTemplate", f"file:///{NAME}.dotx")),
            "word/media/image1.jpeg": image("JPEG"),
            "word/embeddings/chart.xlsx": workbook(),
            **({"word/v.bin": b"\0Sub AutoOpen"} if macro else {}),
        }
    )


def slides():
    author = f'<p:cmAuthor xmlns:p="{SLIDES}" id="0" name="{NAME}" initials="ZZ"/>'
    return package(
        {
            "ppt/slides/slide1.xml": f'<sld><cNvPr name="{NAME}.png"/><t>Sleep helps.</t></sld>',
            "ppt/commentAuthors.xml": author,
            "ppt/comments/comment1.xml": "<cm><text>Check this.</text></cm>",
        }
    )


def workbook():
    book, written = openpyxl.Workbook(), io.BytesIO()
    book.properties.creator = NAME
    book.active["A1"], book.active["B1"] = "Sleep helps.", "=1+1"
    book.active["A1"].comment = Comment(f"{NAME}:\nCheck this.", NAME)
    book.save(written)
    return written.getvalue()


def laid_open(content):
    """Every byte of it, with whatever is compressed unpacked."""
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        inside = (name.encode() + laid_open(archive.read(name)) for name in archive.namelist())
        return archive.comment + b"".join(inside)
    if content.startswith(b"%PDF-1") and b"%%EOF" in content:
        written = io.BytesIO()
        pikepdf.open(io.BytesIO(content)).save(written, qdf=True, fix_metadata_version=False)
        return content + written.getvalue()
    return content.replace(b"\0", b"")
