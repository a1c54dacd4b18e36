"""The colours that tell seats apart, the most distinct first."""

PALETTE = (
    "#e5484d", "#3e8bff", "#30b56a", "#f5b30b", "#a76bf2", "#14c2cf", "#f9782b", "#f06bb8",
    "#ee988b", "#8beeca", "#ee8be1", "#afee8b", "#988bee", "#eeca8b", "#8be1ee", "#ee8baf",
    "#8bee98", "#ca8bee", "#e1ee8b", "#8bafee", "#ae5c29", "#29ae9e", "#ae297b", "#38ae29",
    "#5c29ae", "#ae9e29", "#297bae", "#ae2938", "#29ae5c", "#9e29ae", "#7bae29", "#2938ae",
)  # fmt: skip
