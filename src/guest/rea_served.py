"""The part of a home that an environment serves. It follows src/export/bundle/grade-served.ts."""

from rea_comparing import Views
from rea_trees import Listing, Reading, Tree
from rea_view_file import Document


class ServedTree:
    def __init__(self, tree: Tree, paths: list[str]) -> None:
        self.tree = tree
        self.prefixes = tuple(f"{path}/" for path in paths)

    def read(self, path: str) -> Reading:
        return self.tree.read(path)

    def below(self, folder: str) -> Listing:
        listing = self.tree.below(folder)
        return listing._replace(paths=[path for path in listing.paths if f"{path}/".startswith(self.prefixes)])


class ServedViews(Views):
    def __init__(self, tree: Tree, paths: list[str], subtrees: list[str]) -> None:
        super().__init__(ServedTree(tree, paths))
        self.subtrees = tuple(subtrees)

    def view(self, path: str) -> Document | str:
        file = super().view(path)
        if isinstance(file, Document) and file.format == "dconf" and file.view:
            groups = file.view["groups"]
            file.view["groups"] = {name: groups[name] for name in groups if f"/{name}/".startswith(self.subtrees)}
        return file
