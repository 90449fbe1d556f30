use super::*;

/// Made here, so that no scanner takes this file for a leak.
fn generated(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.alphanumeric()).collect()
}

#[test]
fn generated_secrets_are_masked_wherever_they_stand() {
    let lines = [
        "client = Client('ghp_@')",
        "Authorization: Bearer @",
        "API_KEY=@",
        "export DB_PASSWORD=@",
        "  client_secret: @  # rotated",
        "const apiKey: string = \"@\";",
        "{\"access_token\": \"@\"}",
        "token := `@`",
        "config['SECRET_KEY'] = '@'",
        "<password>@</password>",
        "var apiKey string = \"@\"",
        "os.getenv('SECRET_KEY', '@')",
        "<add key=\"ApiKey\" value=\"@\" />",
        "source.setPassword(\"@\");",
        "ENV API_TOKEN @",
        "STRIPE_KEY=@",
        "git clone https://@@example.com/a",
        "https://hooks.slack.com/services/@",
        "\"Server=db;Password=@;Pooling=true\"",
        "url = \"postgres://app:@@db.example:5432/shop\"",
    ];
    for (line, seed) in lines.iter().flat_map(|line| (0..100).map(move |seed| (line, seed))) {
        let expected = line.replacen('@', MASK, 1).replace("ghp_", "");
        assert_eq!(masked(&line.replacen('@', &generated(seed, 36), 1)), expected);
    }
}

#[test]
fn keys_from_a_large_alphabet_are_masked() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let key: String = (0..50)
            .map(|_| {
                random
                    .choice(
                        "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)"
                            .chars()
                            .collect::<Vec<_>>(),
                    )
                    .unwrap()
            })
            .collect();
        assert_eq!(masked(&format!("SECRET_KEY = 'insecure-{key}'")), "SECRET_KEY = '<masked>'");
    }
}

#[test]
fn chosen_passwords_are_masked() {
    assert_eq!(masked("PASSWORD = 'Winter2024!'"), "PASSWORD = '<masked>'");
    assert_eq!(masked("connect(password='testament')"), "connect(password='<masked>')");
    assert_eq!(masked("POSTGRES_PASSWORD=hunter22"), "POSTGRES_PASSWORD=<masked>");
    assert_eq!(masked("amqp://guest:guest@broker"), "amqp://guest:<masked>@broker");
}

#[test]
fn ordinary_code_is_left_alone() {
    for line in [
        "password = request.POST['password1']",
        "login(password=self.password1)",
        "password = password2",
        "token: Utf8Token2",
        "settings(AUTH_USER_MODEL='app.CustomUserWithM2m')",
        "secret_key = os.environ['APP_SECRET_KEY_V2']",
        "INTERNAL_TOKEN = '_password_reset_token'",
        "api_key: \"${SERVICE_API_KEY_2}\"",
        "url = f'postgres://{user}:{password}@db/shop'",
        "https://user:password@example.com, ssh://git@host:22/a",
        "commit = '3f786850e387550fdab836ed7e6dc881de23001b'",
        "import sk_learn; name = 'sk-this-is-a-rather-long-css-class'",
        "# Basic authentication_is_not_supported_here",
        "password: 'Enter 8 characters'",
    ] {
        assert_eq!(masked(line), line);
    }
}

#[test]
fn a_private_key_is_found_in_a_file_and_in_a_string() {
    let (begin, end) =
        (concat!("-----BEGIN RSA ", "PRIVATE KEY-----"), "-----END RSA PRIVATE KEY-----");
    let lines = [generated(1, 64), generated(2, 64), "AbC9==".to_owned()];
    for separator in ["\n", "\" +\n    \""] {
        let text = [begin, &lines.join(separator), end, &generated(3, 64)].join(separator);
        assert_eq!(
            formats::key_material(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(),
            lines
        );
    }
    assert!(
        formats::key_material(&format!(
            "if line == '{begin}':\n    parse_the_following_lines_as_a_private_key()"
        ))
        .is_empty()
    );
}

#[test]
fn ordinary_settings_are_left_alone() {
    for (path, text) in [
        (".env", "PORT=8000\nDEBUG=true\nEMPTY=\nURL=${BASE_URL}\n# Copy this file: it is yours\n"),
        (".env.example", "DB_HOST=localhost\nDB_PASSWORD=\nAPI_KEY=your-key-here\n"),
        (
            ".npmrc",
            "registry=https://registry.example/\n//registry.example/:_authToken=${NPM_TOKEN}\n",
        ),
        ("api.yaml", "password:\n  type: string\ntoken:\nsecret: true\nsecretName: shop-tls\n"),
        ("ci.yml", "password: ${{ secrets.PASSWORD }}\nid-token: write\nkey: cargo-v2-linux\n"),
        (
            "pod.yaml",
            "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: shop\n      key: password\n",
        ),
        ("de.json", r#"{"password": "Kennwort", "forgot_password": "Kennwort vergessen?"}"#),
        ("nginx.conf", "proxy_pass http://app:8000;\nfastcgi_pass php74:9000;\n"),
        (
            "a.py",
            "if not password:\n    return\nif token:\n    sha256 = 1\ncheck(password,\n    'second2nd')\n",
        ),
        (
            "a.js",
            "const token =\n  await fetchToken();\nconst fields = ['password', 'address2'];\n",
        ),
        ("docs/auth.txt", "Logging in\n==========\n\nAsk for a token.\n"),
        (
            "form.html",
            r#"<input type="password" name="first2nd"><input type="password" id="password2">"#,
        ),
        ("messages_fr.properties", "login.password=Identifiant\n"),
        ("help.yaml", "password: Choose a long one\n"),
        ("form.html", r#"<label for="password">Kennwort</label>"#),
        ("api.yaml", "password:\n  type: string\nport:\n  default: http8080\n"),
        ("a.py", "def login(password: str, realm='Internal'):\n    connect(self, 'handler2')\n"),
        ("a.py", "client.checkout(commit='3f786850e387550fdab836ed7e6dc881de23001b')\n"),
        ("a.py", "run(['tool', '--password', '--retries=10'])\n"),
        ("tests/login.py", "login(password='testclient')\n"),
        ("secrets.py", "LENGTH = 32\nALPHABET = 'abc'\n"),
    ] {
        let found = Secrets::of_file(path, text).within(text, 0..text.len());
        assert_eq!(without(text, 0..text.len(), &found), text, "{path}");
    }
}

#[test]
fn any_text_gives_ranges_that_can_be_cut_out() {
    let pieces = [
        "password",
        "token",
        "name",
        "value",
        "=",
        ": ",
        "\"",
        "'",
        "\"\"\"",
        "\\",
        "\n",
        "  ",
        "é",
        "鍵",
        "(",
        ",",
        "|",
        "<",
        ">",
        "://",
        "@",
        "@tcp(",
        ":",
        "kind: Secret\n",
        "data",
        "q7Lm2vXp9RtKz4Wn8Bc3",
        " -p",
        "mysql",
        "login(",
        "\")",
        "#",
        "{",
        "}",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String =
            (0..random.usize(..40)).map(|_| random.choice(pieces).unwrap()).collect();
        let path = random
            .choice(["a.py", "a.yaml", ".env", ".netrc", ".pgpass", "secrets.json", "a.key"])
            .unwrap();
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let mut done = start;
        for secret in Secrets::of_file(path, &text).within(&text, start..text.len()) {
            assert!(secret.start >= done && !text[secret.clone()].contains('\n'), "{text:?}");
            done = secret.end;
        }
    }
}
