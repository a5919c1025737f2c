//! The derives of Umpire's wire types. `umpire_kernel::wire` exports them.

use proc_macro::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Meta, Token, parse_macro_input, parse_quote};

/// `Deserialize` for an enum with `#[serde(tag = "type")]`, which only the kernel's reader can read.
///
/// Serde's own derive would buffer the object, lose the path to a bad field, and compile every type inside it for
/// one more deserialiser. This has serde derive a copy of the enum with no tag, under a name that tells the reader
/// to take the variant from `type`.
#[proc_macro_derive(Tagged, attributes(serde))]
pub fn tagged(input: TokenStream) -> TokenStream {
    let mut copy = parse_macro_input!(input as DeriveInput);
    let Data::Enum(data) = &mut copy.data else {
        return syn::Error::new(copy.ident.span(), "only an enum has a tag").into_compile_error().into();
    };
    keep_serde_without_tag(&mut copy.attrs);
    for variant in &mut data.variants {
        keep_serde_without_tag(&mut variant.attrs);
        variant.fields.iter_mut().for_each(|field| keep_serde_without_tag(&mut field.attrs));
    }
    let name = std::mem::replace(&mut copy.ident, parse_quote!(WithoutTag));
    copy.vis = syn::Visibility::Inherited;
    let remote = name.to_string();
    quote! {
        const _: () = {
            #[derive(::serde::Deserialize)]
            #[serde(remote = #remote, rename = "$tagged")]
            #[allow(clippy::enum_variant_names, clippy::large_enum_variant)]
            #copy

            impl<'de> ::serde::Deserialize<'de> for #name {
                fn deserialize<D: ::serde::Deserializer<'de>>(reader: D) -> ::core::result::Result<Self, D::Error> {
                    WithoutTag::deserialize(reader)
                }
            }
        };
    }
    .into()
}

fn keep_serde_without_tag(attributes: &mut Vec<Attribute>) {
    attributes.retain(|attribute| attribute.path().is_ident("serde"));
    for attribute in attributes {
        if let Ok(options) = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) {
            let kept = options.iter().filter(|option| !option.path().is_ident("tag"));
            *attribute = parse_quote!(#[serde(#(#kept),*)]);
        }
    }
}

/// Takes the place of utoipa's derive in a build without schemas.
#[proc_macro_derive(ToSchema, attributes(schema, serde))]
pub fn no_schema(_: TokenStream) -> TokenStream {
    TokenStream::new()
}
