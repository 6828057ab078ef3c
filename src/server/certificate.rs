//! The server's TLS certificate: checked when it is read, and read again when it is renewed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{self, ServerConfig, crypto};
use webpki::{EndEntityCert, KeyUsage};

use super::lock;

const RENEWAL_CHECK_INTERVAL: Duration = Duration::from_secs(2);
const NEEDS_NAME: &str = "Browsers need the host's name in a subjectAltName, and ignore the CN";

#[derive(Clone, Debug)]
pub struct CertificateFiles {
    /// In PEM: the server's certificate first, then any that vouch for it.
    pub chain: PathBuf,
    pub key: PathBuf,
    /// The name that students are told to use, which it must be for.
    pub public_name: Option<String>,
}

/// The certificate in use. Each handshake asks it, so a renewal disturbs no connection.
#[derive(Debug)]
pub struct Certificate {
    files: CertificateFiles,
    current: Mutex<Arc<CertifiedKey>>,
}

impl Certificate {
    /// An error names the file, and what is wrong with it.
    pub fn load(files: CertificateFiles) -> Result<Arc<Self>, String> {
        Ok(Arc::new(Self { current: Mutex::new(Arc::new(files.read()?)), files }))
    }

    pub fn acceptor(self: &Arc<Self>) -> TlsAcceptor {
        let config = ServerConfig::builder_with_provider(Arc::new(provider()))
            .with_safe_default_protocol_versions()
            .expect("ring supports the default versions")
            .with_no_client_auth()
            .with_cert_resolver(self.clone());
        TlsAcceptor::from(Arc::new(config))
    }

    /// The host names that it is for, without wildcards.
    pub fn names(&self) -> Vec<String> {
        let current = Arc::clone(&lock(&self.current));
        let own = current.end_entity_cert().ok().and_then(|der| EndEntityCert::try_from(der).ok());
        let names = own.iter().flat_map(|own| own.valid_dns_names());
        names.filter(|name| !name.starts_with('*')).map(str::to_owned).collect()
    }

    /// Whether a client that connects to this name or address will accept it.
    pub fn covers(&self, host: &str) -> bool {
        let current = Arc::clone(&lock(&self.current));
        let own = current.end_entity_cert().ok().and_then(|der| EndEntityCert::try_from(der).ok());
        own.is_some_and(|own| is_for(&own, host))
    }

    /// Runs for ever. Files that are wrong, or half written, leave the last good ones in use.
    pub async fn follow_renewals(self: Arc<Self>) {
        let mut last_fault = None;
        loop {
            tokio::time::sleep(RENEWAL_CHECK_INTERVAL).await;
            let files = self.files.clone();
            let Ok(read) = tokio::task::spawn_blocking(move || files.read()).await else { return };
            let fault = read.map(|read| self.replace(read)).err();
            if let Some(fault) = &fault
                && last_fault.as_ref() != Some(fault)
            {
                tracing::error!(fault, "keeping the certificate that is in use");
            }
            last_fault = fault;
        }
    }

    fn replace(&self, read: CertifiedKey) {
        let mut current = lock(&self.current);
        if current.cert != read.cert {
            *current = Arc::new(read);
            tracing::info!("certificate renewed");
        }
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&lock(&self.current)))
    }
}

impl CertificateFiles {
    fn read(&self) -> Result<CertifiedKey, String> {
        let chain_path = self.chain.display();
        let key_path = self.key.display();
        let chain_pem = read_pem(&self.chain)?;
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&chain_pem).collect();
        let chain = chain.unwrap_or_default();
        let Some(own) = chain.first() else {
            let advice = if PrivateKeyDer::from_pem_slice(&chain_pem).is_ok() {
                "It holds a key: are --tls-cert and --tls-key swapped?"
            } else {
                "If it is DER, convert it with `openssl x509 -inform der`"
            };
            return Err(format!("{chain_path} holds no certificate in PEM form. {advice}"));
        };
        self.check(own).map_err(|fault| format!("the certificate {chain_path} {fault}"))?;

        let key = PrivateKeyDer::from_pem_slice(&read_pem(&self.key)?).map_err(|_| {
            format!(
                "{key_path} holds no unencrypted private key in PEM form. If it has a passphrase \
                 or is DER, convert it with `openssl pkey`"
            )
        })?;
        CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => {
                format!("{key_path} is not the key of the first certificate in {chain_path}")
            }
            _ => format!(
                "the key {key_path} cannot be used: it must be RSA of 2048 to 4096 bits, \
                 EC on P-256 or P-384, or Ed25519"
            ),
        })
    }

    fn check(&self, der: &CertificateDer) -> Result<(), String> {
        let own = EndEntityCert::try_from(der).map_err(|error| match error {
            webpki::Error::UnsupportedCertVersion => format!("is of X.509 version 1. {NEEDS_NAME}"),
            other => format!("cannot be used: {other}"),
        })?;
        // With nobody to trust this always fails, but it looks at the dates first. Whether the
        // issuer is trusted is for each client to say.
        match own.verify_for_usage(
            &[],
            &[],
            &[],
            UnixTime::now(),
            KeyUsage::server_auth(),
            None,
            None,
        ) {
            Err(webpki::Error::CertExpired { not_after, .. }) => {
                return Err(format!("expired at {}", date(not_after)));
            }
            Err(webpki::Error::CertNotValidYet { not_before, .. }) => {
                return Err(format!("is not valid until {}", date(not_before)));
            }
            Err(webpki::Error::InvalidCertValidity) => {
                return Err("expired before it became valid".to_owned());
            }
            Ok(_) | Err(_) => {}
        }
        let Some(name) = &self.public_name else { return Ok(()) };
        if is_for(&own, name) {
            return Ok(());
        }
        let names: Vec<_> = own.valid_dns_names().collect();
        if names.is_empty() {
            return Err(format!("is not for --web-host {name}. {NEEDS_NAME}"));
        }
        Err(format!("is not for --web-host {name}, but for: {}", names.join(", ")))
    }
}

fn is_for(certificate: &EndEntityCert, host: &str) -> bool {
    ServerName::try_from(host)
        .is_ok_and(|name| certificate.verify_is_valid_for_subject_name(&name).is_ok())
}

/// rustls deprecates ring for its lack of post-quantum key exchange. What it offers instead is a
/// large C library, which every newcomer's first build would have to compile.
#[allow(deprecated)]
fn provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

fn read_pem(path: &Path) -> Result<Vec<u8>, String> {
    let bytes =
        std::fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    // A byte-order mark, as Notepad may add, would hide the BEGIN line.
    Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).to_vec())
}

fn date(time: UnixTime) -> Timestamp {
    Timestamp::from_second(time.as_secs().cast_signed()).unwrap_or(Timestamp::MAX)
}
