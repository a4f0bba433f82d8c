"""The palettes that come with Ovule. Each runs from a deep colour to a pale one."""

BUILT_IN: dict[str, tuple[str, ...]] = {
    "ember": ("#1c0f1f", "#7a1c3b", "#e0452f", "#f9a23c", "#fdeec9"),
    "lagoon": ("#06283a", "#0b6e80", "#2cc0b0", "#ff7d63", "#f3f5df"),
    "meadow": ("#15332a", "#35794b", "#a3c856", "#e8604c", "#fbf3d5"),
    "dusk": ("#1b1740", "#553a8b", "#c4589b", "#ff9a7b", "#ffe6b8"),
    "glacier": ("#0d1e3c", "#27599c", "#64aede", "#bfe6f0", "#fafdff"),
    "terracotta": ("#33201c", "#2f6663", "#bb5334", "#e3a567", "#f5e8d3"),
    "blossom": ("#42203c", "#c23e6f", "#5fa58b", "#f7a6b4", "#fff3ea"),
    "neon": ("#0d0826", "#6126d9", "#ff3399", "#22dff0", "#f6fb6b"),
    "poster": ("#18181c", "#1c4fa3", "#de3428", "#f6bf26", "#f4eee0"),
    "gilded": ("#0e1a24", "#14524f", "#c99436", "#f6e5b4"),
    "porcelain": ("#13286b", "#5682cc", "#f7f5ee"),
    "woodcut": ("#1b1716", "#cc3524", "#f1e5cb"),
}
