"""One UDPipe model at work. Run as a program, it answers each JSON line of text with one of CoNLL-U."""

import json
import sys

from ufal import udpipe

from stylome.errors import StylomeError

# Greedy parsing is several times faster than the default beam search.
_PARSING = "beam_search=1"


class Pipeline:
    def __init__(self, path: str) -> None:
        self.path, self.model = path, udpipe.Model.load(path)
        if self.model is None:  # Passing that on would crash the process.
            raise StylomeError(
                f"{path} is not a UDPipe 1 model, or is damaged. See `stylome models` for ones to install."
            )

    def tag(self, text: str) -> str:
        # A model without a parser still gives word classes and morphology.
        for parsing in (_PARSING, udpipe.Pipeline.NONE):
            error = udpipe.ProcessingError()
            steps = udpipe.Pipeline(self.model, "tokenizer", udpipe.Pipeline.DEFAULT, parsing, "conllu")
            annotation: str = steps.process(text, error)
            if not error.occurred():
                return annotation
        raise StylomeError(f"The model {self.path} cannot tag: {error.message} Choose another.")


def _serve(path: str) -> None:
    try:
        pipeline = Pipeline(path)
        for line in sys.stdin:
            print(json.dumps({"annotation": pipeline.tag(json.loads(line))}), flush=True)
    except StylomeError as error:
        print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
