fn main() {
    palswap::convert::build_script("../assets/palswap.toml");
}
