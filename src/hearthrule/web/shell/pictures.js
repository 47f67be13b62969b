// Turns an SVG into a PNG or a PDF, by way of a canvas.
const SCALES = { png: 2, pdf: 4 };
const MOST_PIXELS = 16e6; // A phone refuses a larger canvas.

export async function picture(svg, ending) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const { width, height } = image;
  const scale = Math.min(SCALES[ending], Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  if (ending === "png") return new Promise((resolve) => canvas.toBlob(resolve));
  const { jsPDF } = await import("./jspdf.js");
  const paper = new jsPDF({ unit: "pt", format: [width, height], orientation: width > height ? "l" : "p" });
  return paper.addImage(canvas.toDataURL("image/jpeg", 0.95), "JPEG", 0, 0, width, height).output("blob");
}
