//! What C or C++ allows a symbol to be called, and what depends on that name.

use crate::resolve::Naming;

pub const NAMING: Naming = Naming {
    reserved: "alignas alignof asm auto bool break case catch char class const const_cast constexpr continue \
        decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto if \
        inline int long mutable namespace new noexcept nullptr operator private protected public register \
        reinterpret_cast restrict return short signed sizeof static static_assert static_cast struct switch \
        template this throw true try typedef typeid typename union unsigned using virtual void volatile while \
        EOF NULL assert errno offsetof stderr stdin stdout",
    protocols: "begin end size data swap lock unlock try_lock push_back value_type iterator",
    ..Naming::PLAIN
};
