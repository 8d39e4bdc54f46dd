//! A memory object that is known to be an image.

use super::ImageFormatParseResult;
use super::region::Shape;

/// What never changes about an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageSpec {
    pub(super) format: ImageFormatParseResult,
    pub(super) shape: Shape,
}
