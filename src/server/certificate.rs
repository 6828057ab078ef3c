//! The server's TLS certificate: checked when it is read, and read again when it is renewed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{self, ServerConfig, crypto};
use webpki::{EndEntityCert, KeyUsage};

const RENEWAL_CHECK_INTERVAL: Duration = Duration::from_secs(2);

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
        let current = Arc::clone(&self.current.lock());
        let own = current.end_entity_cert().ok().and_then(|der| EndEntityCert::try_from(der).ok());
        let names = own.iter().flat_map(|own| own.valid_dns_names());
        names.filter(|name| !name.starts_with('*')).map(str::to_owned).collect()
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
        let mut current = self.current.lock();
        if current.cert != read.cert {
            *current = Arc::new(read);
            tracing::info!("certificate renewed");
        }
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(Arc::clone(&self.current.lock()))
    }
}

impl CertificateFiles {
    fn read(&self) -> Result<CertifiedKey, String> {
        let chain = CertificateDer::pem_file_iter(&self.chain).and_then(Iterator::collect);
        let chain: Vec<_> = chain.map_err(|error| unreadable(&self.chain, "certificate", error))?;
        let own = chain.first();
        let own =
            own.ok_or_else(|| unreadable(&self.chain, "certificate", pem::Error::NoItemsFound))?;
        self.check(own)
            .map_err(|fault| format!("the certificate {} {fault}", self.chain.display()))?;

        let key = PrivateKeyDer::from_pem_file(&self.key);
        let key = key.map_err(|error| unreadable(&self.key, "unencrypted private key", error))?;
        CertifiedKey::from_der(chain, key, &provider()).map_err(|error| {
            let [key, chain] = [&self.key, &self.chain].map(|path| path.display());
            match error {
                rustls::Error::InconsistentKeys(_) => {
                    format!("{key} is not the key of the first certificate in {chain}")
                }
                other => format!("the key {key} cannot be used: {other}"),
            }
        })
    }

    fn check(&self, der: &CertificateDer) -> Result<(), String> {
        let own =
            EndEntityCert::try_from(der).map_err(|error| format!("cannot be used: {error}"))?;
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
            Ok(_) | Err(_) => {}
        }
        let Some(name) = &self.public_name else { return Ok(()) };
        let is_covered = ServerName::try_from(name.as_str())
            .is_ok_and(|name| own.verify_is_valid_for_subject_name(&name).is_ok());
        if !is_covered {
            let names: Vec<_> = own.valid_dns_names().collect();
            return Err(format!("is not for --web-host {name}, but for: {}", names.join(", ")));
        }
        Ok(())
    }
}

/// rustls deprecates ring for its lack of post-quantum key exchange. What it offers instead is a
/// large C library, which every newcomer's first build would have to compile.
#[allow(deprecated)]
fn provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

fn unreadable(path: &Path, expected: &str, error: pem::Error) -> String {
    match error {
        pem::Error::Io(cause) => format!("cannot read {}: {cause}", path.display()),
        _ => format!("{} holds no {expected} in PEM form", path.display()),
    }
}

fn date(time: UnixTime) -> Timestamp {
    Timestamp::from_second(time.as_secs().cast_signed()).unwrap_or(Timestamp::MAX)
}
