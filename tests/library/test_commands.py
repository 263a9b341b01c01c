from writers import text_by


def folder_of(path, authors):
    path.mkdir()
    for author in authors:
        for seed in range(3):
            (path / f"{author}_{seed}.txt").write_text(text_by(author, seed))
    return path


def test_a_library_is_kept_from_the_command_line(cli, tmp_path):
    first, second, letter = tmp_path / "first", tmp_path / "second", tmp_path / "letter.txt"
    known = folder_of(tmp_path / "known", ["Ann", "Ben"])
    assert "Added 6 documents by 2 authors" in cli("library", "add", first, known).out
    assert cli("library", "add", first, known, "--format", "json").json["duplicates"] == 6
    cli("library", "add", second, folder_of(tmp_path / "more", ["Cat", "Dan"]))
    assert "holds 4 authors" in cli("library", "merge", first, second).out
    assert "Removed Ben" in cli("library", "remove", first, "Ben").out
    assert cli("library", "list", first, "--format", "json").json == [
        {"author": author, "documents": 3, "words": 1200} for author in ("Ann", "Cat", "Dan")
    ]
    assert "3 authors and 9 documents" in cli("library", "list", first).out
    letter.write_text(text_by("Cat", 100))
    assert cli("attribute", first, letter, "--format", "json").json[0]["ranking"][0]["author"] == "Cat"


def test_sketches_only_holds_for_later_adds(cli, tmp_path):
    cli("library", "add", tmp_path / "library", folder_of(tmp_path / "a", ["Ann"]), "--sketches-only")
    cli("library", "add", tmp_path / "library", folder_of(tmp_path / "b", ["Ben"]))
    assert "2 authors and 6 documents, as sketches" in cli("library", "list", tmp_path / "library").out


def test_mistakes_exit_2_and_write_nothing(cli, tmp_path):
    known = folder_of(tmp_path / "known", ["Ann"])
    for arguments, message in [
        (["list", tmp_path / "nowhere"], "no library at"),
        (["add", known, known], "not a library"),
        (["add", tmp_path / "new", tmp_path / "nothing.txt"], "nothing.txt"),
        (["merge", tmp_path / "new", tmp_path / "nowhere"], "no library at"),
    ]:
        run = cli("library", *arguments)
        assert (run.code, message in run.err) == (2, True)
    assert len(list(tmp_path.rglob("*"))) == 4


def test_links_finds_two_accounts_of_one_writer(cli, tmp_path):
    known = folder_of(tmp_path / "known", [f"Writer{number}" for number in range(30)])
    for seed in range(3):
        (known / f"Puppet_{seed}.txt").write_text(text_by("Writer7", 50 + seed))
    cli("library", "add", tmp_path / "library", known)
    first = cli("library", "links", tmp_path / "library", "--top", 3, "--format", "csv").out.splitlines()[1]
    assert {"Puppet", "Writer7"} <= set(first.split(","))
