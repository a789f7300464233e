//! How two vocabularies differ.
