"""Keeping scores from being read against training pairs that they were not made from.

Scores made for another seed have seen most of this seed's held-out pairs.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Floats, Mask
from mdbench.errors import InputError
from mdbench.exchange.index import DISEASES, MIRNAS, Index, ListedSplit

_LEFT_BY_FILE_MANAGERS = (".DS_Store", "Thumbs.db", "desktop.ini")
COPY_SECONDS = 0.2
"""Files that are copied or checked out together may differ this much in age."""
CLEAR_LEAD = 4
"""In standard errors. Chance gives such a lead once in 30,000 times."""


def refuse_to_outdate(
    folder: Path, before: Index | None, index: Index, files: Mapping[str, bytes]
) -> None:
    """Refuse to change the training pairs of a split if a file of the user's lies beside them.

    That file may hold scores, which would then be read against a split that they did not come from.
    """
    earlier = {split.folder: split for split in before.splits} if before else {}

    def unchanged(split: ListedSplit) -> bool:
        if split.folder in earlier:
            return earlier[split.folder].training_digest == split.training_digest
        names = (MIRNAS, DISEASES, split.train)
        return all(_content(folder / name) == files[name] for name in names)

    changed = {split.folder for split in index.splits if not unchanged(split)}
    kept = {split.folder for split in index.splits} - changed
    # A file outside the splits' own folders may hold the scores of any that is replaced.
    replacing = bool(changed & earlier.keys())
    ours = {*files, *(before.files() if before else ())}
    stranded = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        is_file = path.is_symlink() or not path.is_dir()
        is_theirs = name.as_posix() not in ours and path.name not in _LEFT_BY_FILE_MANAGERS
        at_risk = name.parts[0] in changed or (replacing and name.parts[0] not in kept)
        if is_file and is_theirs and at_risk:
            stranded.append(path)
    if stranded:
        more = f" and {len(stranded) - 1:,} more of your files" if len(stranded) > 1 else ""
        raise InputError(
            f"{stranded[0]}{more} would lie beside other training pairs than before, and scores "
            "made from the old ones have seen the new held-out pairs. Nothing was written. "
            f"Choose another folder with --out, or move your files out of {folder}."
        )


def refuse_older(
    folder: Path, index: Index, path: Path, scores: Floats, train: Mask, test: Mask
) -> None:
    """Refuse scores that are older than the training pairs, unless they plainly follow them."""
    trains = [folder / split.train for split in index.splits]
    exported = min((file.stat().st_mtime for file in trains if file.is_file()), default=0)
    if path.stat().st_mtime >= exported - COPY_SECONDS:
        return
    # The same splits may just have been exported again. Where pairs are held out at random,
    # scores of another draw cannot tell this draw's training pairs from its held-out ones.
    if index.pair_level and _tell_apart(scores[train], scores[test]):
        return
    raise InputError(
        f"{path}: it is older than the training pairs, so it may have been made for another seed "
        "or other data, and have seen the held-out pairs. Score the train.csv that is there now "
        "or, if you are sure that you did, save the scores again."
    )


def _tell_apart(train: Floats, test: Floats) -> bool:
    """Whether training pairs were blanked out, or lead held-out ones in a Mann-Whitney test."""
    from scipy.stats import mannwhitneyu, norm

    train = train[np.isfinite(train)]
    if not len(train) or (np.ptp(train) == 0 and train[0] not in test):
        return True
    lead = mannwhitneyu(train, test, alternative="greater", method="asymptotic")
    return bool(lead.pvalue < norm.sf(CLEAR_LEAD))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
