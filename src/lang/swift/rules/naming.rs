//! What Swift allows a symbol to be called, and what depends on that name.

use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "Any Self _ as associatedtype break case catch class continue default defer deinit do else enum \
        extension fallthrough false fileprivate for func guard if import in init inout internal is let nil operator \
        private protocol public repeat rethrows return self static struct subscript super switch throw throws true \
        try typealias var where while",
    stored_types: "Codable Decodable Encodable CodingKey String Model NSManagedObject",
    has_shorthands: true,
    ..Naming::PLAIN
};
