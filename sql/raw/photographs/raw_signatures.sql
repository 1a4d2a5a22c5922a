-- The handwriting of photographs, all by one model. One row per content that has enough writing.
create table raw_signatures (
    sha256 varchar,       -- The checksum of the photograph's content.
    signature float[128]  -- A vector of length 1. The cosine of two says how alike the hands are.
)
