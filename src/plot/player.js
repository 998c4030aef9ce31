// The frames are drawn already. This only chooses the one to show; the last is the model.
const byId = (id) => document.getElementById(id);
const slider = byId("slider");
const picture = byId("picture");
const frames = [...byId("frames").content.children];
const last = frames.length - 1;
let timer = null;

const paragraph = (text) => Object.assign(document.createElement("p"), { textContent: text });

function show(index) {
  slider.value = index;
  const [drawing, caption, arithmetic] = frames[slider.valueAsNumber].cloneNode(true).children;
  picture.querySelector(".under").replaceChildren(...drawing.firstChild.children);
  picture.querySelector(".over").replaceChildren(...drawing.lastChild.children);
  picture.querySelector("svg").setAttribute("aria-label", caption.textContent);
  slider.setAttribute("aria-valuetext", caption.textContent);
  byId("caption").textContent = caption.textContent;
  byId("arithmetic").replaceChildren(...arithmetic.textContent.split("\n").map(paragraph));
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  if (slider.valueAsNumber === last) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(slider.valueAsNumber + 1);
    if (slider.valueAsNumber === last) pause();
  }, Math.min(900, Math.max(80, 20000 / last)));
}

function goTo(index) {
  pause();
  show(index);
}

const toggle = () => (timer === null ? play() : pause());
const back = () => goTo(slider.valueAsNumber - 1);
const forward = () => goTo((slider.valueAsNumber + 1) % frames.length);
const keys = {
  " ": toggle,
  ArrowLeft: back,
  ArrowRight: forward,
  Home: () => goTo(0),
  End: () => goTo(last),
};

byId("play").onclick = toggle;
byId("back").onclick = back;
byId("forward").onclick = forward;
slider.oninput = () => goTo(slider.valueAsNumber);
document.onkeydown = (event) => {
  const pressesButton = event.key === " " && event.target.tagName === "BUTTON";
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
show(last);
