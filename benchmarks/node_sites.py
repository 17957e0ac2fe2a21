"""Write links into awkward Docusaurus, VitePress and Starlight sites, and follow them as built.

python benchmarks/node_sites.py FOLDER [TOOL...] [--seeds N...]

Each tool is found in FOLDER/TOOL/node_modules, or installed there with npm. A seed chooses the
names and settings, and each link convention in turn.
"""

import argparse
import json
import os
import random
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from building import (
    FILE_NAMES,
    Build,
    add_conventional_links,
    awkward_body,
    awkward_paths,
    check_links,
    misplaced_pages,
    output_of,
    page,
)
from samples import write_files

PACKAGES = {
    "docusaurus": "@docusaurus/core@3 @docusaurus/preset-classic@3 react@19 react-dom@19",
    "vitepress": "vitepress@1",
    "starlight": "astro@7 @astrojs/starlight@0.43",
}
NAMES = [name for name in FILE_NAMES if "%" not in name]
"""None of the three can build a page with that sign in its URL."""
QUIET = dict.fromkeys(["ASTRO_TELEMETRY_DISABLED", "NO_UPDATE_NOTIFIER", "NO_COLOR", "CI"], "1")


def pages_of(rng, folders, fields_of, endings=("", "", "/index")):
    """The same pages in each folder, which holds this share of them."""
    files = {}
    for number, (title, path) in enumerate(awkward_paths(rng, NAMES).items()):
        path += rng.choice(endings)
        fields = {"title": title} | fields_of(number)
        for folder, share in folders.items():
            if rng.random() < share:
                own = fields | {key: fields[key].format(folder) for key in {"slug"} & set(fields)}
                files[f"{folder}/{path}.md"] = page(awkward_body(rng, title), **own)
    return files


def run(project, program, *arguments):
    return output_of(project.parent / "node_modules/.bin" / program, *arguments, cwd=project)


def docusaurus(project, rng, seed):
    """Write a site. Each of these returns the pages' folder, and the build."""
    base, slash = rng.choice(["/", "/My/site/"]), [None, True, False][seed % 3]
    odd = [{"draft": True}, {"unlisted": True}, {"id": "own-id"}, {"slug": "/at/top"}]
    odd += [{"slug": "beside"}, {"parse_number_prefixes": False}] + [{}] * 6
    french = "i18n/fr/docusaurus-plugin-content-docs/current"
    folders = {"docs": 1, french: 0.6, "versioned_docs/version-1.0": 0.7}
    files = pages_of(rng, folders, odd.__getitem__, ("", "", "/index", "/README"))
    files |= pages_of(rng, {"more": 0.7}, lambda number: {})
    files |= pages_of(rng, {"src/pages": 0.6}, lambda number: {})
    # Posts of one day come in another order in each build.
    posts = pages_of(rng, {"blog": 0.6}, lambda number: {"date": f"2020-01-{number + 10}"})
    files |= {re.sub("blog/(?=[a-z])", "blog/2021-02-03-", name): posts[name] for name in posts}
    files["docs/_partial.md"] = "We packed the Fog Horn too.\n"
    files["docs/02-tools/02-tools.md"] = page("The tools.\n", title="Tool Shed")
    more = {"id": "more", "path": "more", "routeBasePath": "/x/y", "numberPrefixParser": False}
    settings = {
        "title": "Site",
        "url": "https://example.org",
        "baseUrl": base,
        "onBrokenLinks": "warn",
        "i18n": {"defaultLocale": "en", "locales": ["en", "fr"]},
        "presets": [["classic", {"blog": {"onUntruncatedBlogPosts": "ignore"}}]],
        "plugins": [["@docusaurus/plugin-content-docs", more]],
    } | ({} if slash is None else {"trailingSlash": slash})
    files["docusaurus.config.js"] = f"module.exports = {json.dumps(settings)};"
    write_files(project, files | {"versions.json": '["1.0"]', "src/pages/index.md": "# Home\n"})

    def build():
        out = project.parent / f"{project.name}-built"
        said = run(project, "docusaurus", "build", "--no-minify", "--out-dir", out)
        # React 18 leaves null bytes wherever a letter straddles two of its buffers.
        for file in out.rglob("*.html"):
            file.write_bytes(file.read_bytes().replace(b"\0", b""))
        warnings = re.findall(r"linking to .*|Markdown link .*", said)
        return Build(out, base, frozenset(warnings), adds_html=slash is False)

    return project, build


def vitepress(project, rng, seed):
    # Its build fails on a link that has the base, or that names a rewritten page by its file.
    base, is_clean = "/" if seed % 5 == 3 else "/My/site/", seed % 2 == 1
    rewrites = {"en/guide/:page": "manual/:page", "en/:rest*": ":rest*"} if seed % 5 != 2 else {}
    files = pages_of(rng, {"src/en": 1, "src/fr": 0.8}, lambda n: {}, ("", "", "/index", "/README"))
    files["src/en/secret/lens.md"] = page("Not yet.\n", title="Trip")
    settings = {
        "srcDir": "src",
        "base": base,
        "cleanUrls": is_clean,
        "rewrites": rewrites,
        "srcExclude": ["**/secret/**"],
        "locales": {"root": {"label": "English"}, "fr": {"label": "Français"}},
    }
    files[".vitepress/config.mjs"] = f"export default {json.dumps(settings)}"
    write_files(project, files)

    def build():
        run(project, "vitepress", "build")
        return Build(project / ".vitepress/dist", base, adds_html=is_clean)

    return project / "src", build


def starlight(project, rng, seed):
    base, docs = rng.choice(["/", "/My/site/"]), "src/content/docs"
    odd = [{"draft": True}, {"slug": "{}/Own/Slug"}] + [{}] * 10
    own = pages_of(rng, {"en": 1, "fr": 0.7}, odd.__getitem__, ("", "", "/index", "/README"))
    files = {f"{docs}/{name}": text for name, text in own.items()}
    files[f"{docs}/en/_part.md"] = page("Part of a page.\n", title="Trip")
    settings = {"base": base, "trailingSlash": ["ignore", "always", "never"][seed % 3]}
    settings |= {"build": {"format": "file"}} if seed % 6 == 2 else {}
    locales = {"en": {"label": "English"}, "fr": {"label": "Français"}}
    theme = {"title": "Site", "pagefind": False, "defaultLocale": "en", "locales": locales}
    files["astro.config.mjs"] = f"""
        import {{ defineConfig, passthroughImageService }} from 'astro/config';
        import starlight from '@astrojs/starlight';
        export default defineConfig({{
            ...{json.dumps(settings)},
            image: {{ service: passthroughImageService() }},
            integrations: [starlight({json.dumps(theme)})],
        }});"""
    files["src/content.config.ts"] = """
        import { defineCollection } from 'astro:content';
        import { docsLoader } from '@astrojs/starlight/loaders';
        import { docsSchema } from '@astrojs/starlight/schema';
        export const collections = {
            docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }),
        };"""
    write_files(project, files)

    def build():
        run(project, "astro", "build")
        return Build(project / "dist", base)

    return project / docs, build


SITES = {site.__name__: site for site in (docusaurus, vitepress, starlight)}


def check(tool, folder, seed):
    """The site lies beside `node_modules`, where Node looks for its packages."""
    project = Path(tempfile.mkdtemp(prefix="site-", dir=folder))
    packages = json.loads((folder / "package.json").read_text("utf-8"))["dependencies"]
    write_files(project, {"package.json": json.dumps({"dependencies": packages})})
    (pages, build), builds = SITES[tool](project, random.Random(seed), seed), []
    add_conventional_links(pages, seed)
    rows, written, faults = check_links(
        pages, lambda: builds.append(build()) or builds[-1], seed=seed
    )
    faults += misplaced_pages(pages, builds[-1])
    print(f"{tool} {seed}: {written} of {rows} rows written, {len(faults)} faults", flush=True)
    if faults or written < 0.95 * rows:
        print(*faults, f"The site is kept in {project}", sep="\n  ", flush=True)
        return False
    for made in (builds[-1].folder, project):
        shutil.rmtree(made)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tools", nargs="*", default=list(SITES))
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    arguments, verdicts = parser.parse_args(), []
    os.environ.update(QUIET)
    for tool in arguments.tools:
        folder = arguments.folder.resolve() / tool
        if not (folder / "node_modules").is_dir():
            write_files(folder, {"package.json": "{}"})
            output_of(
                "npm", "install", "--no-audit", "--no-fund", *PACKAGES[tool].split(), cwd=folder
            )
        verdicts += [check(tool, folder, seed) for seed in arguments.seeds]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
