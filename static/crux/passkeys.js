// Sends a form with the answer that a passkey gives to the server's challenge.

const form = document.querySelector("[data-passkey]");
const options = JSON.parse(document.getElementById("passkey-options").textContent);

function ask() {
  if (options.creation_options) {
    const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(options.creation_options.publicKey);
    return navigator.credentials.create({ publicKey });
  }
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options.request_options.publicKey);
  return navigator.credentials.get({ publicKey });
}

form.querySelector("[data-ask]").addEventListener("click", async (event) => {
  event.preventDefault();
  try {
    form.elements.credential.value = JSON.stringify(await ask());
    form.submit();
  } catch (error) {
    const said = {
      NotAllowedError: "No passkey was given. Try again.",
      InvalidStateError: "That passkey has been added already.",
    };
    const note = form.querySelector("[role=alert]");
    note.textContent = said[error.name] ?? "This browser cannot use a passkey at this address.";
    note.hidden = false;
  }
});
