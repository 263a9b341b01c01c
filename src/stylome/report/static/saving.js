// Saves a chart as SVG or PNG. Its PDF is already in the page.
{
  const LONGEST_SIDE = 16000; // Browsers refuse larger canvases.

  const download = (blob, name) => {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  };

  const asPng = async (source) => {
    const image = new Image();
    image.src = "data:image/svg+xml," + encodeURIComponent(source);
    await image.decode();
    const scale = Math.min(3, LONGEST_SIDE / Math.max(image.width, image.height));
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width * scale, height: image.height * scale });
    const pen = canvas.getContext("2d");
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  };

  document.addEventListener("click", async ({ target }) => {
    const format = target.dataset.save;
    if (!format) return;
    const figure = target.closest("figure");
    const source = new XMLSerializer().serializeToString(figure.querySelector("svg"));
    const blob = format === "png" ? await asPng(source) : new Blob([source], { type: "image/svg+xml" });
    download(blob, `${figure.dataset.name}.${format}`);
  });
}
