//! What an image's own bytes say about it.

use std::io::Cursor;

use imagesize::ImageType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::Int;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::id::Sha256;
use crate::model::view::FileName;

/// The largest file that can be imported as a design.
pub const MAX_IMAGE_BYTES: usize = 20_000_000;

type Side = Int<1, 8192>;

/// The kinds of image that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Png,
    Jpeg,
    Webp,
}

display_as_json!(Format);

impl Format {
    /// By its first bytes, whatever the file's name.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // The library wants a whole header even to name the format, and a file that was cut short may lack it.
        let mut header = bytes[..bytes.len().min(12)].to_vec();
        header.resize(12, 0);
        match imagesize::image_type(&header) {
            Ok(ImageType::Png) => Some(Self::Png),
            Ok(ImageType::Jpeg) => Some(Self::Jpeg),
            Ok(ImageType::Webp) => Some(Self::Webp),
            _ => None,
        }
    }

    pub fn media_type(self) -> String {
        format!("image/{self}")
    }

    /// What an import calls its copy of the image.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Png => "reference.png",
            Self::Jpeg => "reference.jpg",
            Self::Webp => "reference.webp",
        }
    }

    /// Whether the file goes on to the end that its format gives it. Cameras append more after that.
    fn is_whole(self, bytes: &[u8]) -> bool {
        let last = |mark: &[u8]| bytes.windows(mark.len()).rposition(|window| window == mark);
        match self {
            Self::Png => last(b"IEND\xAE\x42\x60\x82").is_some(),
            Self::Jpeg => first_scan(bytes).is_some_and(|scan| last(b"\xFF\xD9") > Some(scan)),
            Self::Webp => {
                bytes[4..].first_chunk().is_some_and(|size| u32::from_le_bytes(*size) as usize + 8 <= bytes.len())
            }
        }
    }
}

/// Where a JPEG's pixels start. The segments before that may hold a whole thumbnail, with an end of its own.
fn first_scan(jpeg: &[u8]) -> Option<usize> {
    let mut at = 2;
    loop {
        match *jpeg.get(at..at + 4)? {
            [0xFF, 0xDA, ..] => return Some(at),
            [0xFF, _, high, low] => at += 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => return None,
        }
    }
}

/// A design's file, as its own bytes describe it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub path: FileName,
    pub format: Format,
    pub width: Side,
    pub height: Side,
    pub byte_length: usize,
    pub sha256: Sha256,
}

impl Image {
    /// `name` is only for messages: the content decides the format.
    pub fn inspect(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |code, problem: &str| Diagnostic::new(code, format!("{name} {problem}"));
        let format = Format::of(bytes).ok_or_else(|| {
            refuse(
                Code::UnsupportedImageFormat,
                "is not a PNG, JPEG or WebP image, whatever its name; export it as one",
            )
        })?;
        if bytes.len() > MAX_IMAGE_BYTES {
            let problem = format!("has more than {MAX_IMAGE_BYTES} bytes; export it smaller, or as JPEG");
            return Err(refuse(Code::ImageTooLarge, &problem));
        }
        let cut = || refuse(Code::InvalidImageDimensions, "is cut short or damaged; export or copy it again");
        let size = imagesize::blob_size(bytes).map_err(|_| cut())?;
        let [Ok(width), Ok(height)] =
            [size.width, size.height].map(|side| Side::try_from(serde_json::Value::from(side)))
        else {
            let problem = format!("is {}x{}, and each side must be from 1 to 8192 pixels", size.width, size.height);
            return Err(refuse(Code::InvalidImageDimensions, &problem));
        };
        if !format.is_whole(bytes) {
            return Err(cut());
        }
        let path = FileName::fixed(format.file_name());
        Ok(Self { path, format, width, height, byte_length: bytes.len(), sha256: Sha256::of(bytes) })
    }

    /// What would surprise the person who measured regions on this file.
    pub(super) fn surprises(&self, name: &str, bytes: &[u8]) -> Vec<String> {
        let claimed = match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "png" => Format::Png,
            "jpg" | "jpeg" => Format::Jpeg,
            "webp" => Format::Webp,
            _ => self.format,
        };
        let Self { format, width, height, .. } = self;
        let mislabelled = (claimed != *format).then(|| format!("{name} is a {format} image, and is stored as one"));
        let exif = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)).ok();
        let orientation =
            exif.and_then(|exif| exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
        let turned = orientation.filter(|code| (2..=8).contains(code)).map(|code| {
            let shown = if code >= 5 { format!("as {height}x{width}") } else { "flipped".into() };
            format!(
                "{name} is stored as {width}x{height}, but its EXIF rotation displays it {shown}. Regions are in the \
                 stored pixels, so export it without that rotation"
            )
        });
        mislabelled.into_iter().chain(turned).collect()
    }

    /// Its width and height, in its own pixels.
    pub fn size(&self) -> [f64; 2] {
        [self.width, self.height].map(|side| side.get().into())
    }

    pub(crate) fn is(&self, bytes: &[u8]) -> bool {
        bytes.len() == self.byte_length && Sha256::of(bytes) == self.sha256
    }
}
